#include "gpu_ld/support/paths.hpp"

#include "gpu_ld/support/native_path.hpp"

namespace gpu_ld {

namespace fs = std::filesystem;

std::string path_join(std::string_view folder, std::string_view name) {
  return text_of(native(folder) / native(name));
}

std::string parent_of(std::string_view path) {
  const fs::path parent = native(path).parent_path();
  return parent.empty() ? "." : text_of(parent);
}

std::string file_name_of(std::string_view path) { return text_of(native(path).filename()); }

bool has_folder(std::string_view path) { return native(path).has_parent_path(); }

std::string suffix_of(std::string_view path) { return text_of(native(path).extension()); }

std::string with_suffix(std::string_view path, std::string_view suffix) {
  return text_of(native(path).replace_extension(native(suffix)));
}

std::string absolute_path(std::string_view path) {
  if (path.starts_with("./")) path.remove_prefix(2);
  std::error_code error;
  return path_join(text_of(fs::current_path(error)), path);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::canonical(native(path), error);
  return error ? path : text_of(real);
}

std::string normal_path(std::string_view path) { return text_of(native(path).lexically_normal()); }

std::string target_of_symlink(const std::string& path) {
  std::error_code error;
  return text_of(fs::read_symlink(native(path), error));
}

bool is_file(const std::string& path) {
  std::error_code error;
  return fs::is_regular_file(native(path), error);
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(native(path), error);
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  return fs::equivalent(native(a), native(b), error);
}

std::optional<std::string> find_file(std::span<const std::string> folders, const Strings& names) {
  for (const std::string& folder : folders) {
    for (const std::string& name : names) {
      if (std::string path = path_join(folder, name); is_file(path)) return path;
    }
  }
  return std::nullopt;
}

std::string fingerprint_of(const std::string& path) {
  const FileStatus status = status_of(path).value_or(FileStatus{});
  return fmt::format("{} {} {}", real_path(path), status.size, status.modified);
}

Strings names_in(const std::string& folder) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry(native(folder), error); entry != end(entry); entry.increment(error)) {
    names.push_back(text_of(entry->path().filename()));
  }
  std::ranges::sort(names);
  return names;
}

// The pattern is matched one level at a time. For "lib*/libx.so*", `paths` is first the folder itself, then
// its entries that match "lib*", then their entries that match "libx.so*".
Strings glob_in(std::string_view folder, std::string_view pattern) {
  Strings paths = {std::string(folder)};
  for (const std::string& part : split(pattern, "/")) {
    Strings below;
    for (const std::string& path : paths) {
      // Without a wildcard there is no need to list the folder.
      const Strings names = contains(part, "*") ? names_in(path) : Strings{part};
      for (const std::string& name : names) {
        if (matches(part, name) && status_of(path_join(path, name))) below.push_back(path_join(path, name));
      }
    }
    paths = std::move(below);
  }
  std::ranges::sort(paths, has_higher_version);
  return paths;
}

}  // namespace gpu_ld
