#include "gpu_ld/libraries/toolkit_files.hpp"

namespace gpu_ld {
namespace {

Strings static_file_names(const std::string& library) {
  return {fmt::format("lib{}_static.a", library), fmt::format("lib{}.a", library)};
}

// NVIDIA's wheels have only names with a version, such as libcublas.so.13.
Strings shared_file_names(const std::string& library) {
  return {fmt::format("lib{}.so", library), fmt::format("lib{}.so.*", library)};
}

// Returns the patterns of the library's files, in the order in which they are tried.
Strings file_names_in_form(const std::string& library, LibraryForm form) {
  const bool starts_with_static = form == LibraryForm::static_only || form == LibraryForm::static_first;
  Strings names = starts_with_static ? static_file_names(library) : shared_file_names(library);
  if (form == LibraryForm::static_first) append(names, shared_file_names(library));
  if (form == LibraryForm::shared_first) append(names, static_file_names(library));
  return names;
}

// Returns the patterns of the files that the option -l`name` may stand for.
Strings file_names_for_option(const std::string& name, const Input& input) {
  // `-l:FILE` gives the whole name of the file.
  if (name.starts_with(':')) return {name.substr(1)};
  if (input.state.prefer_static) return {fmt::format("lib{}.a", name)};
  Strings names = {fmt::format("lib{}.so", name), fmt::format("lib{}.a", name)};
  // A name with a version is of use only if we can put it in place of the option's words on the line.
  if (input.words) names.push_back(fmt::format("lib{}.so.*", name));
  return names;
}

// Looks in the toolkit for an -l option that none of the user's own folders serves.
std::optional<std::string> find_in_toolkit(const Toolkit& toolkit, const Input& input) {
  const std::string& name = input.name_not_in_user_folders;
  // The search would read a `*` in the name as a pattern.
  if (name.empty() || is_c_runtime_library(name) || contains(name, "*")) return std::nullopt;
  for (const std::string& file : file_names_for_option(name, input)) {
    if (auto path = toolkit.find_library(file)) return path;
  }
  return std::nullopt;
}

// Whether the toolkit's file at `path` is to be linked, although the linker has `found` one in the system's
// folders.
bool takes_the_place_of(const InputReader& reader, const Toolkit& toolkit, const std::string& path,
                        const Input& found) {
  const std::string folder = parent_of(path);
  if (is_same_file(path, found.name) || file_name_of(folder) == "stubs") return false;

  // A library that is not NVIDIA's is taken from the toolkit only if nvcc would search that folder too.
  if (found.toolkit_library.empty()) {
    const NvccFolders of_nvcc = folders_in_nvcc_profile(toolkit, reader.context().answers);
    return std::ranges::any_of(of_nvcc.libraries,
                               [&](const std::string& searched) { return is_same_file(searched, folder); });
  }
  if (reader.inputs().request().rules.expects_toolkit) return true;
  // NCCL and cuDNN have releases of their own, so the system's copy is as good as any.
  return !ships_apart_from_toolkit(found.toolkit_library);
}

}  // namespace

const Input* named_library(const Inputs& inputs, std::string_view library) {
  for (const Input& input : inputs.sequence) {
    if (input.toolkit_library == library && !input.is_missing() && !input.is_added) return &input;
  }
  return nullptr;
}

std::optional<std::string> locate_library(const InputReader& reader, const std::optional<Toolkit>& toolkit,
                                          const std::string& library, LibraryForm form) {
  const Strings names = file_names_in_form(library, form);
  if (toolkit) {
    for (const std::string& name : names) {
      auto path = toolkit->find_library(name);
      if (path && reader.inputs().is_compatible(*path)) return path;
    }
  }
  if (!ships_apart_from_toolkit(library)) return std::nullopt;
  for (const std::string& name : names) {
    // This search takes no patterns, so it tries version 1, which is the driver's: libcuda.so.1.
    auto path = reader.search().find_file(replace_all(name, "*", "1"));
    if (path && reader.inputs().is_compatible(*path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> locate_sibling(const Inputs& inputs, const Object* user,
                                          const std::string& library) {
  if (!static_toolkit_library_of(user)) return std::nullopt;
  const std::string& archive = user->origin.file;
  const Strings folders = {parent_of(archive), parent_of(real_path(archive))};
  auto path = find_file(folders, static_file_names(library));
  if (!path || !inputs.is_compatible(*path)) return std::nullopt;
  return path;
}

std::optional<Library> supply_from_toolkit(const InputReader& reader, const Toolkit& toolkit,
                                           const Input& input) {
  if (input.is_added) return std::nullopt;
  const auto path = find_in_toolkit(toolkit, input);
  if (!path) return std::nullopt;
  if (!input.is_missing() && !takes_the_place_of(reader, toolkit, *path, input)) return std::nullopt;

  Library library{.name = input.name_not_in_user_folders,
                  .path = *path,
                  .reason = "named on the command line, and found in the toolkit",
                  .is_shared = reader.inputs().open(*path).archive == nullptr,
                  .is_added = false};
  // The linker does not look for a name with a version, unless the option is `-l:FILE`.
  const bool has_version = contains(file_name_of(*path), ".so.");
  if (has_version && !library.name.starts_with(':')) {
    library.replaces = input.words;
  } else {
    library.search_folder = parent_of(*path);
  }
  return library;
}

}  // namespace gpu_ld
