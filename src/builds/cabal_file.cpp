#include "gpu_ld/builds/cabal_file.hpp"

#include <map>

#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {
namespace {

// Maps the name of each field, in lower case, to its words.
using CabalFields = std::map<std::string, Strings>;

// Reads a .cabal file. A field that stands in several sections gets the words of them all. A field's value
// goes on in the lines that are indented further than its name:
//
//     library
//       c-sources: a.c,
//                  b.cu.c
CabalFields read_cabal_fields(const std::string& text) {
  CabalFields fields;
  std::string name;  // This is empty outside a field, as after `library`.
  std::size_t indent_of_name = 0;
  for (const std::string& line : split(replace_all(text, byte_order_mark, ""), "\r\n")) {
    std::string_view value = trim(line);
    if (value.empty() || value.starts_with("--")) continue;
    const std::size_t indent = line.find_first_not_of(" \t");
    const bool continues_field = !name.empty() && indent > indent_of_name;
    if (!continues_field) {
      const std::size_t colon = value.find(':');
      if (colon == std::string_view::npos) {
        name.clear();
        continue;
      }
      name = lower_case(std::string(trim(value.substr(0, colon))));
      indent_of_name = indent;
      value.remove_prefix(colon + 1);
    }
    // Commas and spaces both separate words, and quotes group them.
    append(fields[name], split_response_file(replace_all(std::string(value), ",", " "), Escaping::shell));
  }
  return fields;
}

// Returns the names and wildcards of the files whose change makes cabal build the package.
Strings watched_names(CabalFields fields) {
  Strings names;
  for (const char* field : {"extra-source-files", "c-sources", "cxx-sources", "install-includes"})
    append(names, fields[field]);
  for (const std::string& folder : fields["include-dirs"]) {
    for (const std::string& name : fields["install-includes"]) names.push_back(path_join(folder, name));
  }
  return names;
}

// Returns the folder above the objects in which cabal keeps the package's configuration.
std::string build_folder_above(const std::string& object_folder) {
  std::string folder = real_path(object_folder);
  while (folder != parent_of(folder) && !is_file(path_join(folder, "setup-config")))
    folder = parent_of(folder);
  return folder;
}

// stack and recent versions of cabal watch the files that a wildcard matches. Older versions of cabal take
// the wildcard for the name of one file.
bool watches_wildcards(const std::string& build_folder) {
  if (contains(build_folder, "/.stack-work/")) return true;
  const std::string configuration = read_file(path_join(build_folder, "setup-config")).value_or("");
  const std::string version(text_after(configuration, "written by Cabal-", " "));
  return has_higher_version(version, "3.10");
}

// `cbits/*.h` matches only in cbits itself, and `cbits/**/*.h` also in the folders below it.
bool matches_cabal_wildcard(const std::string& wildcard, const std::string& file) {
  const std::string relative = wildcard.starts_with("./") ? wildcard.substr(2) : wildcard;
  const std::string pattern = replace_all(relative, "**/", "");
  const bool is_in_its_folder = contains(wildcard, "**") || parent_of(pattern) == parent_of(file);
  return is_in_its_folder && matches(pattern, file);
}

bool is_watched(const std::string& file, const Strings& names, bool with_wildcards) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    if (!contains(name, "*")) return is_same_file(name, file);
    return with_wildcards && matches_cabal_wildcard(name, file);
  });
}

// Whether the nearest .cabal file above `file` is another package's. It is then for that package to name the
// file, and its dependents are built again with it.
bool is_of_another_package(const std::string& file) {
  for (std::string folder = parent_of(real_path(file)); folder != parent_of(folder);
       folder = parent_of(folder)) {
    if (!glob_in(folder, "?*.cabal").empty()) return !is_same_file(folder, ".");
  }
  return false;
}

}  // namespace

std::optional<Message> warning_of_unwatched(const std::string& source, const Strings& files,
                                            const std::string& object_folder) {
  const Strings cabal_files = glob_in(".", "?*.cabal");
  if (cabal_files.size() != 1) return std::nullopt;
  const Strings watched = watched_names(read_cabal_fields(read_file(cabal_files.front()).value_or("")));
  const std::string build_folder = build_folder_above(object_folder);
  const bool with_wildcards = watches_wildcards(build_folder);

  Strings unwatched;
  for (const std::string& path : files) {
    // The system's headers, and those of the packages that this one depends on, have absolute paths.
    if (path.starts_with('/')) continue;
    const bool is_generated = real_path(path).starts_with(build_folder + "/");
    if (is_generated) continue;
    const std::string file = normal_path(path);
    if (is_watched(file, watched, with_wildcards) || is_of_another_package(file)) continue;
    append_unique(unwatched, contains(file, " ") ? fmt::format("\"{}\"", file) : file);
  }
  if (unwatched.empty()) return std::nullopt;
  return Message{
      .text = fmt::format("cabal will miss an edit to {}, which {} includes", listing(unwatched), source),
      .notes = {fmt::format("add this to {}, above its first section:", file_name_of(cabal_files.front())),
                "extra-source-files: " + join(unwatched, " ")}};
}

}  // namespace gpu_ld
