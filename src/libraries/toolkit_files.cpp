#include "gpu_ld/libraries/toolkit_files.hpp"

namespace gpu_ld {
namespace {

std::optional<std::string> find_in_toolkit(const Toolkit& toolkit, const Input& input) {
  const std::string& name = input.unplaced;
  if (name.empty() || is_c_runtime_library(name) || contains(name, "*")) return std::nullopt;
  Strings files = {name.starts_with(':') ? name.substr(1) : fmt::format("lib{}.a", name)};
  if (!name.starts_with(':') && !input.state.prefer_static) {
    files.insert(files.begin(), fmt::format("lib{}.so", name));
    if (input.words) files.push_back(fmt::format("lib{}.so.*", name));
  }
  for (const std::string& file : files) {
    if (auto path = toolkit.find_library(file)) return path;
  }
  return std::nullopt;
}

// Whether the toolkit's file at `path` is to be linked, though the linker has `found` one in the system's
// folders.
bool takes_the_place_of(const InputReader& reader, const Toolkit& toolkit, const std::string& path,
                        const Input& found) {
  if (is_same_file(path, found.name) || file_name_of(parent_of(path)) == "stubs") return false;
  if (found.toolkit_library.empty()) {
    const auto holds_it = [&](const std::string& folder) { return is_same_file(folder, parent_of(path)); };
    return std::ranges::any_of(folders_in_nvcc_profile(toolkit, reader.context().answers).libraries,
                               holds_it);
  }
  // NCCL and cuDNN have releases of their own, so the system's copy is as good as any.
  return reader.inputs().request().rules.expects_toolkit || !ships_apart_from_toolkit(found.toolkit_library);
}

}  // namespace

const Input* named_library(const Inputs& inputs, std::string_view library) {
  for (const Input& input : inputs.sequence) {
    if (input.toolkit_library == library && !input.is_missing() && !input.is_added) return &input;
  }
  return nullptr;
}

std::optional<std::string> locate_library(const InputReader& reader, const std::optional<Toolkit>& toolkit,
                                          const std::string& library, bool prefers_static, bool is_strict) {
  const Strings archives = {fmt::format("lib{}_static.a", library), fmt::format("lib{}.a", library)};
  // Wheels have no unversioned names.
  const Strings shared = {fmt::format("lib{}.so", library), fmt::format("lib{}.so.*", library)};
  Strings names = prefers_static ? archives : shared;
  if (!is_strict) append(names, prefers_static ? shared : archives);

  const auto is_usable = [&](const std::optional<std::string>& path) {
    return path && reader.inputs().is_compatible(*path);
  };
  for (const std::string& name : names) {
    if (auto path = toolkit ? toolkit->find_library(name) : std::nullopt; is_usable(path)) return path;
  }
  if (!ships_apart_from_toolkit(library)) return std::nullopt;
  for (const std::string& name : names) {
    if (auto path = reader.search().find_file(replace_all(name, "*", "1")); is_usable(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> locate_sibling(const Inputs& inputs, const Object* user,
                                          const std::string& library) {
  if (!static_toolkit_library_of(user)) return std::nullopt;
  const auto path = find_file(Strings{parent_of(user->origin.file), parent_of(real_path(user->origin.file))},
                              {fmt::format("lib{}_static.a", library), fmt::format("lib{}.a", library)});
  return path && inputs.is_compatible(*path) ? path : std::nullopt;
}

std::optional<Library> supply_from_toolkit(const InputReader& reader, const Toolkit& toolkit,
                                           const Input& input) {
  const auto path = input.is_added ? std::nullopt : find_in_toolkit(toolkit, input);
  if (!path) return std::nullopt;
  if (!input.is_missing() && !takes_the_place_of(reader, toolkit, *path, input)) return std::nullopt;
  Library library{input.unplaced, *path, "named on the command line, and found in the toolkit",
                  reader.inputs().open(*path).archive == nullptr, false};
  if (contains(file_name_of(*path), ".so.") && !input.unplaced.starts_with(':')) {
    library.replaces = input.words;  // The linker would not look for a name with a version.
  } else {
    library.search_folder = parent_of(*path);
  }
  return library;
}

}  // namespace gpu_ld
