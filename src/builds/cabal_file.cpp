#include "gpu_ld/builds/cabal_file.hpp"

#include <map>

#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {
namespace {

// The words of each field, in whichever sections it stands. Its value goes on in the lines that are indented
// further than its name.
std::map<std::string, Strings> fields_in(const std::string& text) {
  std::map<std::string, Strings> fields;
  std::string name;
  std::size_t indent_of_name = 0;
  for (const std::string& line : split(replace_all(text, "\xef\xbb\xbf", ""), "\r\n")) {
    std::string_view value = trim(line);
    if (value.empty() || value.starts_with("--")) continue;
    const std::size_t indent = line.find_first_not_of(" \t");
    if (name.empty() || indent <= indent_of_name) {
      const std::size_t colon = value.find(':');
      name = colon == std::string_view::npos ? "" : lower_case(std::string(trim(value.substr(0, colon))));
      indent_of_name = indent;
      value.remove_prefix(colon + 1);
    }
    append(fields[name], split_response_file(replace_all(std::string(value), ",", " "), Escaping::shell));
  }
  return fields;
}

// The folder above the objects in which cabal keeps the package's configuration.
std::string build_folder_above(const std::string& objects) {
  std::string folder = real_path(objects);
  while (folder != parent_of(folder) && !is_file(path_join(folder, "setup-config")))
    folder = parent_of(folder);
  return folder;
}

// Older versions of cabal take a name with a wildcard for that of a file.
bool watches_wildcards(const std::string& build_folder) {
  const std::string configuration = read_file(path_join(build_folder, "setup-config")).value_or("");
  const std::string version(text_after(configuration, "written by Cabal-", " "));
  return contains(build_folder, "/.stack-work/") || has_higher_version(version, "3.10");
}

bool is_watched(const std::string& file, std::map<std::string, Strings>& fields, bool with_wildcards) {
  Strings names;
  for (const char* field : {"extra-source-files", "c-sources", "cxx-sources", "install-includes"})
    append(names, fields[field]);
  for (const std::string& folder : fields["include-dirs"]) {
    for (const std::string& name : fields["install-includes"]) names.push_back(path_join(folder, name));
  }
  return std::ranges::any_of(names, [&](const std::string& name) {
    if (!contains(name, "*")) return is_same_file(name, file);
    const std::string pattern = replace_all(name.starts_with("./") ? name.substr(2) : name, "**/", "");
    const bool is_in_its_folder = contains(name, "**") || parent_of(pattern) == parent_of(file);
    return with_wildcards && is_in_its_folder && matches(pattern, file);
  });
}

// Such a file is the concern of the package that holds it, and the package's dependents are built again with
// it.
bool is_of_another_package(const std::string& file) {
  for (std::string folder = parent_of(real_path(file)); folder != parent_of(folder);
       folder = parent_of(folder)) {
    if (!glob_in(folder, "?*.cabal").empty()) return !is_same_file(folder, ".");
  }
  return false;
}

}  // namespace

std::optional<Message> warning_of_unwatched(const std::string& source, const Strings& files,
                                            const std::string& objects) {
  const Strings cabal_files = glob_in(".", "?*.cabal");
  if (cabal_files.size() != 1) return std::nullopt;
  std::map<std::string, Strings> fields = fields_in(read_file(cabal_files.front()).value_or(""));
  const std::string build_folder = build_folder_above(objects);
  const bool with_wildcards = watches_wildcards(build_folder);

  Strings unwatched;
  for (const std::string& spelt : files) {
    // The system's headers, and those of the packages that this one depends on, have absolute paths.
    if (spelt.starts_with('/') || real_path(spelt).starts_with(build_folder + "/")) continue;
    const std::string file = normal_path(spelt);
    if (is_watched(file, fields, with_wildcards) || is_of_another_package(file)) continue;
    append_unique(unwatched, contains(file, " ") ? fmt::format("\"{}\"", file) : file);
  }
  if (unwatched.empty()) return std::nullopt;
  return Message{
      .text = fmt::format("cabal will miss an edit to {}, which {} includes", listing(unwatched), source),
      .notes = {fmt::format("add this to {}, above its first section:", file_name_of(cabal_files.front())),
                "extra-source-files: " + join(unwatched, " ")}};
}

}  // namespace gpu_ld
