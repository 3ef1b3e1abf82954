// The parts of paths.hpp and files.hpp that the standard library lacks.
#include "gpu_ld/support/files.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>

#include "gpu_ld/support/descriptor.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// The size of each file's mapping, by its start.
std::map<void*, std::size_t>& mappings() {
  static std::map<void*, std::size_t> all;
  return all;
}

FileStatus status_from(const struct stat& info) {
  constexpr std::int64_t nanoseconds_in_second = 1'000'000'000;
  return {.id = {info.st_dev, info.st_ino},
          .size = static_cast<std::uint64_t>(info.st_size),
          .modified = info.st_mtim.tv_sec * nanoseconds_in_second + info.st_mtim.tv_nsec};
}

// Returns null if the file cannot be mapped.
std::shared_ptr<const char> map_contents(const Descriptor& file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return nullptr;
  mappings()[start] = size;
  const auto unmap = [=](const char*) {
    munmap(start, size);
    mappings().erase(start);
  };
  return {static_cast<const char*>(start), unmap};
}

// Returns null on an error. If the file has shrunk, the copy ends in zeros.
std::shared_ptr<const char> copy_contents(const Descriptor& file, std::size_t size) {
  const auto copy = std::make_shared<std::string>(size, '\0');
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = read(file.get(), copy->data() + done, size - done);
    if (count < 0) return nullptr;
    if (count == 0) break;
    done += static_cast<std::size_t>(count);
  }
  return {copy, copy->data()};
}

bool is_open_for_writing(const FileStatus::Id& file) {
  for (const std::string& name : names_in("/proc/self/fd")) {
    const int descriptor = static_cast<int>(parse_number(name).value_or(0));
    struct stat info {};
    if (fstat(descriptor, &info) != 0 || status_from(info).id != file) continue;
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) return true;
  }
  return false;
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return status_from(info);
}

bool is_executable(const std::string& path) { return access(path.c_str(), X_OK) == 0 && is_file(path); }

bool matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool has_higher_version(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) > 0;
}

// Anyone who may write a file may set its time to the present, but only its owner to a time of their choice,
// which is all that std::filesystem offers.
void touch(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

void limit_mapped_memory() {
  constexpr std::uint64_t most_bytes = 40 << 20;
  // The third number in this file is how many pages of mapped files are in memory.
  const Strings counts = split(read_file("/proc/self/statm").value_or(""), " ");
  const std::uint64_t pages = counts.size() > 2 ? parse_number(counts[2]).value_or(0) : 0;
  if (pages * static_cast<std::uint64_t>(getpagesize()) < most_bytes) return;
  for (const auto& [start, size] : mappings()) madvise(start, size, MADV_DONTNEED);
}

std::optional<MappedFile> MappedFile::open(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || fstat(file.get(), &info) != 0) return std::nullopt;
  const auto size = static_cast<std::size_t>(info.st_size);
  MappedFile mapped;
  mapped.status_ = status_from(info);
  constexpr std::size_t largest_copied = 16 << 10;
  if (size > largest_copied) mapped.start_ = map_contents(file, size);
  if (!mapped.start_) mapped.start_ = copy_contents(file, size);
  if (!mapped.start_) return std::nullopt;
  return mapped;
}

bool is_pipe_to_read(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISFIFO(info.st_mode)) return false;
  return !is_open_for_writing(status_from(info).id);
}

std::string read_pipe(const std::string& path) {
  const Descriptor pipe(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!pipe) throw system_error("cannot open " + path);
  return read_to_end(pipe.get());
}

void make_symlink(const std::string& target, const std::string& path) {
  make_folders(parent_of(path));
  unlink(path.c_str());
  if (symlink(target.c_str(), path.c_str()) != 0) throw system_error("cannot create " + path);
}

}  // namespace gpu_ld
