// Reading, writing and removing files.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

// A view of binary data.
using Bytes = std::string_view;

// A file that is mapped for reading, so that only the pages that a reader touches are ever loaded. A small
// file is copied instead, which is quicker, and spares one of the 65,000 mappings that a process may have.
class MappedFile {
 public:
  // Returns nothing if `path` is not a regular file that we may read. A pipe is never opened, since that
  // would take its contents from the program that it was meant for. Throws std::bad_alloc if the file does
  // not fit in memory.
  static std::optional<MappedFile> open(const std::string& path);

  // Like `open`, but throws an error if the file cannot be opened.
  static MappedFile require(const std::string& path);

  // The view stays valid as long as any copy of this MappedFile exists.
  Bytes bytes() const { return {start_.get(), status_.size}; }
  // The status that the file had when it was opened.
  const FileStatus& status() const { return status_; }

 private:
  std::shared_ptr<const char> start_;
  FileStatus status_;
};

// A page of a mapped file counts as our memory from when it is first read, so a link would seem to need as
// much memory as it has device code. This function gives those pages back if there are many. The system loads
// a page again if a reader returns to it.
void limit_mapped_memory();

// Calls `use` with `bytes` in parts of a few megabytes, and calls `limit_mapped_memory` between them.
void for_each_part(Bytes bytes, const std::function<void(Bytes)>& use);

// The contents of a small regular file. Unlike MappedFile, it can read the files in /proc.
std::optional<std::string> read_file(const std::string& path);

// Whether `path` names a pipe that a tool would read, and thereby empty. A pipe that we hold open for writing
// is an output, and does not count.
bool is_pipe_to_read(const std::string& path);
std::string read_pipe(const std::string& path);

void write_file(const std::string& path, std::span<const Bytes> pieces);
void write_file(const std::string& path, Bytes contents);

// Writes beside `path` and renames, so that no reader, on any machine, sees a part of the file.
void replace_file(const std::string& path, std::span<const Bytes> pieces);

// An offset in a file, and the bytes to write there.
using Patch = std::pair<std::uint64_t, std::string>;
void patch_file(const std::string& path, std::span<const Patch> patches);

// Adds to the end of a file, which is created if need be. Returns false if that fails.
bool append_to_file(const std::string& path, Bytes contents);

// Makes a hard link where the file system allows one, and otherwise a copy.
void link_or_copy(const std::string& from, const std::string& to);

// Makes `path` a symbolic link to `target`, in place of any file there. On Windows symbolic links take a
// privilege, so there this is `link_or_copy`, and works only for files.
void make_symlink(const std::string& target, const std::string& path);

// Makes the link beside `path` and renames it, so that no reader finds it missing. A link that already leads
// to `target` is left alone.
void replace_symlink(const std::string& target, const std::string& path);

// Creates the folder and its missing parents.
void make_folders(const std::string& path);

// Like `make_folders`, but if it creates the folder, only the user may enter it.
void make_private_folder(const std::string& path);

// Removes a regular file, and leaves alone anything else, such as /dev/null. Errors are ignored.
void remove_file(const std::string& path);

// Sets the time of the file to the present. Errors are ignored.
void touch(const std::string& path);

// Dates the file to before any build, so that make and its like take it to be out of date. Errors are
// ignored.
void backdate(const std::string& path);

// Removes a file, or a folder with all that is in it. Returns false if something could not be removed.
bool remove_tree(const std::string& path);

// Removes a file on destruction unless `keep` was called, so that a failure leaves no partial output. A file
// that was there before, and that nobody has written since, is left alone.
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
