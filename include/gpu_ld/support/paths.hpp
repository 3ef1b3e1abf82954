// File names and what the file system says of them. Names come from a command line and go back into one, so
// they stay strings, and these functions take them to std::filesystem and back. None of them throws.
#pragma once

#include <cstdint>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// Returns `folder`/`name`, or `name` itself if that is absolute.
std::string path_join(std::string_view folder, std::string_view name);

// The parent of a name without a folder is ".".
std::string parent_of(std::string_view path);
std::string file_name_of(std::string_view path);
bool has_folder(std::string_view path);

// A suffix includes its dot, as in ".cu". It is empty if the name has none.
std::string suffix_of(std::string_view path);
std::string with_suffix(std::string_view path, std::string_view suffix);

std::string absolute_path(std::string_view path);
// Removes `./` and `folder/../` from the text, without asking the file system.
std::string normal_path(std::string_view path);

// The absolute path without symbolic links, or `path` itself if there is no such file.
std::string real_path(const std::string& path);

// The target as the link spells it, or an empty string if `path` is not a symbolic link.
std::string target_of_symlink(const std::string& path);

bool is_file(const std::string& path);
bool is_folder(const std::string& path);
bool is_executable(const std::string& path);

// What tells one file from another, and one version of a file from the next.
struct FileStatus {
  // The device, and the file's number on it. std::filesystem can compare two files, but has no such key by
  // which to look one up among thousands.
  using Id = std::pair<std::uint64_t, std::uint64_t>;

  Id id;
  std::uint64_t size = 0;
  std::int64_t modified = 0;  // Nanoseconds since 1970.

  bool operator==(const FileStatus&) const = default;
};

std::optional<FileStatus> status_of(const std::string& path);
bool is_same_file(const std::string& a, const std::string& b);

// The first of the `names` that is a file, in the first of the `folders` that has one.
std::optional<std::string> find_file(std::span<const std::string> folders, const Strings& names);

// Text that changes when an installed tool is replaced: its real path, size and time.
std::string fingerprint_of(const std::string& path);

// The sorted names in a folder. There are none if it cannot be read.
Strings names_in(const std::string& folder);

// The paths that match `pattern` below `folder`, highest version number first. Only `pattern` has wildcards.
Strings glob_in(std::string_view folder, std::string_view pattern);

// Whether `text` matches `pattern`, in which `*` stands for anything.
bool matches(const std::string& pattern, const std::string& text);

// Whether `a` sorts after `b` when runs of digits count as numbers.
bool has_higher_version(const std::string& a, const std::string& b);

}  // namespace gpu_ld
