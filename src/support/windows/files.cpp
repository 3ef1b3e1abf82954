// The parts of paths.hpp and files.hpp that the standard library lacks.
#include "gpu_ld/support/files.hpp"

#include <regex>

#include "gpu_ld/support/native_path.hpp"
#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/support/windows/api.hpp"

// It needs windows.h before it.
#include <shlwapi.h>

namespace gpu_ld {
namespace {

Descriptor open_existing(const std::string& path, DWORD access) {
  return own(CreateFileA(path.c_str(), access, share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                         nullptr));
}

std::optional<FileStatus> status_from(const Descriptor& file) {
  BY_HANDLE_FILE_INFORMATION info{};
  if (!file || GetFileInformationByHandle(handle_of(file), &info) == 0) return std::nullopt;
  const auto whole = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
  constexpr std::int64_t from_1601_to_1970 = 116'444'736'000'000'000;  // In steps of 100 ns.
  const auto time = static_cast<std::int64_t>(
      whole(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime));
  return FileStatus{{info.dwVolumeSerialNumber, whole(info.nFileIndexHigh, info.nFileIndexLow)},
                    whole(info.nFileSizeHigh, info.nFileSizeLow),
                    (std::max(time, from_1601_to_1970) - from_1601_to_1970) * 100};
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) { return status_from(open_existing(path, 0)); }

bool is_executable(const std::string& path) {
  return is_one_of(lower_case(suffix_of(path)), {".exe", ".com", ".bat", ".cmd"}) && is_file(path);
}

// Windows' own matching ignores case, and these patterns are also for symbols.
bool matches(const std::string& pattern, const std::string& text) {
  std::string expression;
  for (const char c : pattern)
    expression += c == '*' ? ".*" : contains("\\^$.|+(){}?", {&c, 1}) ? std::string{'\\', c} : std::string{c};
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

// Windows takes such pages back by itself.
void limit_mapped_memory() {}

std::optional<MappedFile> MappedFile::open(const std::string& path) {
  if (!is_file(path)) return std::nullopt;
  const Descriptor file = open_existing(path, GENERIC_READ);
  const auto status = status_from(file);
  if (!status) return std::nullopt;
  MappedFile mapped;
  mapped.status_ = *status;
  // Nobody can replace a file while it is mapped, so that is done only where it pays.
  constexpr std::uint64_t small = 256 << 10;
  if (status->size <= small) {
    const auto copy = std::make_shared<std::string>(file.contents());
    copy->resize(status->size);
    mapped.start_ = {copy, copy->data()};
    return mapped;
  }
  const Descriptor mapping = own(CreateFileMappingA(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr));
  const void* start =
      mapping ? MapViewOfFile(handle_of(mapping), FILE_MAP_READ, 0, 0, status->size) : nullptr;
  if (start == nullptr) return std::nullopt;
  mapped.start_.reset(static_cast<const char*>(start), UnmapViewOfFile);
  return mapped;
}

// A mapped file cannot shrink.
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
