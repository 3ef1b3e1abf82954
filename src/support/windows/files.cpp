// The parts of paths.hpp and files.hpp that the standard library lacks.
#include "gpu_ld/support/files.hpp"

#include <regex>

#include "gpu_ld/support/native_path.hpp"
#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/support/windows/api.hpp"

// This header needs windows.h before it.
#include <shlwapi.h>

namespace gpu_ld {
namespace {

Descriptor open_existing(const std::string& path, DWORD access) {
  return own(CreateFileA(path.c_str(), access, share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                         nullptr));
}

std::uint64_t from_halves(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

// Windows counts ticks of 100 ns from 1601. A time before 1970 gives 0.
std::int64_t nanoseconds_since_1970(const FILETIME& time) {
  constexpr std::int64_t ticks_until_1970 = 116'444'736'000'000'000;
  constexpr std::int64_t nanoseconds_in_tick = 100;
  const auto ticks = static_cast<std::int64_t>(from_halves(time.dwHighDateTime, time.dwLowDateTime));
  return (std::max(ticks, ticks_until_1970) - ticks_until_1970) * nanoseconds_in_tick;
}

std::optional<FileStatus> status_from(const Descriptor& file) {
  BY_HANDLE_FILE_INFORMATION info{};
  if (!file || GetFileInformationByHandle(handle_of(file), &info) == 0) return std::nullopt;
  return FileStatus{.id = {info.dwVolumeSerialNumber, from_halves(info.nFileIndexHigh, info.nFileIndexLow)},
                    .size = from_halves(info.nFileSizeHigh, info.nFileSizeLow),
                    .modified = nanoseconds_since_1970(info.ftLastWriteTime)};
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) { return status_from(open_existing(path, 0)); }

bool is_executable(const std::string& path) {
  return is_one_of(lower_case(suffix_of(path)), {".exe", ".com", ".bat", ".cmd"}) && is_file(path);
}

// Windows' own matching ignores case, but these patterns are also used for symbols. So the pattern becomes a
// regular expression. Brackets are not escaped, since [0-9] means the same in both.
bool matches(const std::string& pattern, const std::string& text) {
  std::string expression;
  for (const char c : pattern) {
    if (c == '*') {
      expression += ".*";
      continue;
    }
    if (contains("\\^$.|+(){}?", {&c, 1})) expression += '\\';
    expression += c;
  }
  return std::regex_match(text, std::regex(expression));
}

bool has_higher_version(const std::string& a, const std::string& b) {
  return StrCmpLogicalW(native(a).c_str(), native(b).c_str()) > 0;
}

void touch(const std::string& path) {
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  SetFileTime(handle_of(open_existing(path, FILE_WRITE_ATTRIBUTES)), nullptr, nullptr, &now);
}

// Windows takes the pages of mapped files back by itself.
void limit_mapped_memory() {}

std::optional<MappedFile> MappedFile::open(const std::string& path) {
  if (!is_file(path)) return std::nullopt;
  const Descriptor file = open_existing(path, GENERIC_READ);
  const auto status = status_from(file);
  if (!status) return std::nullopt;
  MappedFile mapped;
  mapped.status_ = *status;
  // Nobody can replace a file while it is mapped, so only large files are mapped, where it pays.
  constexpr std::uint64_t largest_copied = 256 << 10;
  if (status->size <= largest_copied) {
    const auto copy = std::make_shared<std::string>(file.contents());
    copy->resize(status->size);
    mapped.start_ = {copy, copy->data()};
    return mapped;
  }
  const Descriptor mapping = own(CreateFileMappingA(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr));
  if (!mapping) return std::nullopt;
  const void* start = MapViewOfFile(handle_of(mapping), FILE_MAP_READ, 0, 0, status->size);
  if (start == nullptr) return std::nullopt;
  mapped.start_.reset(static_cast<const char*>(start), UnmapViewOfFile);
  return mapped;
}

// On Windows a mapped file cannot shrink, so no page is ever lost.
void read_lost_pages_as_zeros() {}

// No shell for Windows puts pipes on a command line.
bool is_pipe_to_read(const std::string& /*path*/) { return false; }

std::string read_pipe(const std::string& path) {
  return read_to_end(open_existing(path, GENERIC_READ).get());
}

void make_symlink(const std::string& target, const std::string& path) {
  make_folders(parent_of(path));
  remove_file(path);
  link_or_copy(target, path);
}

}  // namespace gpu_ld
