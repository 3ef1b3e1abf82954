// Reading, writing and removing files.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <functional>
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

// A view of binary data.
using Bytes = std::string_view;

// A file mapped for reading, so that only the pages that a reader touches are ever loaded. A small one is
// copied, which is quicker, and spares one of the 65,000 mappings that a process may have.
class MappedFile {
 public:
  // Nothing if `path` is not a regular file that we may read. A pipe is never opened: that would take its
  // contents from the program that it was meant for. One that does not fit in memory throws std::bad_alloc.
  static std::optional<MappedFile> open(const std::string& path);

  // As `open`, for a file that must be there.
  static MappedFile require(const std::string& path);

  // Stays valid as long as any copy of the MappedFile.
  Bytes bytes() const { return {start_.get(), status_.size}; }
  // As it was when it was opened.
  const FileStatus& status() const { return status_; }

 private:
  std::shared_ptr<const char> start_;
  FileStatus status_;
};

// A page of a mapped file counts as our memory from when it is first read, so a link of much device code
// would seem to need as much. This gives those pages back if there are many. A reader that returns to one
// simply gets it again.
void limit_mapped_memory();

// Calls `use` with one part of `bytes` after the other, and keeps to that limit meanwhile.
void for_each_part(Bytes bytes, const std::function<void(Bytes)>& use);

// The contents of a small regular file, one in /proc included.
std::optional<std::string> read_file(const std::string& path);

// Whether `path` names a pipe that a tool would read, and so empty: one that we do not hold open for writing.
bool is_pipe_to_read(const std::string& path);
std::string read_pipe(const std::string& path);

void write_file(const std::string& path, std::span<const Bytes> pieces);
void write_file(const std::string& path, Bytes contents);

// Writes beside `path` and renames, so that no reader, on any machine, sees a part of the file.
void replace_file(const std::string& path, std::span<const Bytes> pieces);

// New bytes for a place in a file.
using Patch = std::pair<std::uint64_t, std::string>;
void patch_file(const std::string& path, std::span<const Patch> patches);

// Adds to the end of a file, which is created if need be. Returns false if that fails.
bool append_to_file(const std::string& path, Bytes contents);

// A hard link where the file system allows one, else a copy.
void link_or_copy(const std::string& from, const std::string& to);

// On Windows, where those take a privilege, it is `link_or_copy`, and so only for files.
void make_symlink(const std::string& target, const std::string& path);

// Makes the link beside `path` and renames it, so that no reader finds it missing. A right one stays as it
// is.
void replace_symlink(const std::string& target, const std::string& path);

// Creates the folder and its missing parents.
void make_folders(const std::string& path);

// The same, but only the user may enter the last one.
void make_private_folder(const std::string& path);

// These ignore errors. `remove_file` leaves alone whatever is not a regular file, such as /dev/null.
void remove_file(const std::string& path);
void touch(const std::string& path);
// Dates the file to before any build, so that make and its like take it to be out of date.
void backdate(const std::string& path);

// Returns false if a file in it could not be removed.
bool remove_tree(const std::string& path);

// Removes a file unless its work is declared done, so that no partial one stays. An older file that nobody
// has written meanwhile is not that work, and is left alone.
class FileGuard {
 public:
  explicit FileGuard(std::string path) : path_(std::move(path)), before_(status_of(path_)) {}
  FileGuard(FileGuard&& other) noexcept
      : path_(std::exchange(other.path_, {})), before_(std::move(other.before_)) {}
  FileGuard& operator=(FileGuard&&) = delete;
  ~FileGuard() {
    if (is_written()) remove_file(path_);
  }

  const std::string& path() const { return path_; }
  bool is_written() const { return status_of(path_) != before_; }
  void keep() { path_.clear(); }

 private:
  std::string path_;
  std::optional<FileStatus> before_;
};

}  // namespace gpu_ld
