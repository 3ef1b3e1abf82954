#include "gpu_ld/libraries/run_paths.hpp"

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// The toolkit's folder `stubs` has libraries that serve for linking, but do nothing.
bool is_stubs_folder(const std::string& folder) { return file_name_of(folder) == "stubs"; }

// Whether the loader searches the folder anyway, as it does /usr/lib and /usr/lib/x86_64-linux-gnu.
bool is_searched_by_loader(const std::string& folder) {
  for (const char* system : {"/lib", "/lib64", "/usr/lib", "/usr/lib64"}) {
    if (folder == system) return true;
    if (parent_of(folder) == system && folder.ends_with("-linux-gnu")) return true;
  }
  return false;
}

// Returns the folder that really holds a shared library. For a stub that is the folder of the real library,
// which is one level up. If the real one comes with the driver, it is not there, and this returns nothing.
std::optional<std::string> real_folder_of_library(const std::string& library) {
  std::string folder = parent_of(real_path(library));
  if (!is_stubs_folder(folder) && !is_stubs_folder(parent_of(library))) return folder;
  const Strings real = glob_in(parent_of(parent_of(library)), fmt::format("{}.*", file_name_of(library)));
  if (real.empty()) return std::nullopt;
  return parent_of(real_path(real.front()));
}

// Returns the folder of a shared library, if the loader needs to be told of it and can safely be.
std::optional<std::string> run_path_for(const std::string& library) {
  std::optional<std::string> folder = real_folder_of_library(library);
  if (!folder || is_searched_by_loader(*folder) || is_stubs_folder(*folder)) return std::nullopt;
  // A run path to conda's lib would override libstdc++ too.
  if (is_folder(*folder + "/../conda-meta")) return std::nullopt;
  return folder;
}

// pip builds a wheel with a toolkit that it has installed in the temporary folder. Once that toolkit is gone,
// anyone may create its folder again and put a library there.
bool is_in_temporary_folder(const std::string& folder) {
  const std::string temporary = real_path(variable("TMPDIR").empty() ? "/tmp" : variable("TMPDIR"));
  return (folder + "/").starts_with(temporary + "/");
}

// The loader would cut a name in two at a colon, and the second part would be relative. It would also expand
// the variables.
bool would_loader_misread(const std::string& folder) {
  return contains_any(folder, {":", "$ORIGIN", "$LIB", "$PLATFORM", "${"});
}

// The toolkit's stub of the driver is called libcuda.so, and nothing loads it under that name. But people
// give it the driver's name, libcuda.so.1, as well, to get a link through. The real driver has both names
// too, but is much larger.
bool has_loadable_stub_of_driver(const std::string& folder) {
  constexpr std::uint64_t least_size_of_driver = 1 << 20;
  const std::string path = path_join(folder, "libcuda.so.1");
  if (!is_file(path)) return false;
  if (status_of(path).value_or(FileStatus{}).size >= least_size_of_driver) return false;
  return is_same_file(path, path_join(parent_of(real_path(path)), "libcuda.so"));
}

std::vector<Message> warn_of_driver_stubs(const Strings& folders) {
  std::vector<Message> findings;
  for (const std::string& folder : folders) {
    if (!has_loadable_stub_of_driver(folder)) continue;
    findings.push_back({fmt::format("the run path {} leads to stubs, which are for linking only", folder),
                        {"a program that loads libcuda from there finds no GPU; remove that -rpath"}});
  }
  return findings;
}

// Returns the folders of the shared `libraries` that want a run path and are not among `users_folders`.
Strings folders_wanting_run_path(const std::vector<Library>& libraries, const Strings& users_folders) {
  Strings folders;
  for (const Library& library : libraries) {
    if (!library.is_shared_file()) continue;
    const std::optional<std::string> folder = run_path_for(library.path);
    if (!folder || is_one_of(*folder, users_folders) || is_in_temporary_folder(*folder)) continue;
    append_unique(folders, *folder);
  }
  return folders;
}

bool has_empty_entry(const RunPath& path) { return contains(fmt::format(":{}:", path.list), "::"); }

// Puts `our_folders` in front of the first of the line's run paths that has an empty entry. It returns
// nothing if the line has no such run path that we can rewrite.
std::vector<Replacement> insert_before_empty_entry(const std::vector<RunPath>& users_paths,
                                                   const Strings& our_folders) {
  std::vector<Replacement> replacements;
  for (const RunPath& path : users_paths) {
    if (!has_empty_entry(path) || !path.words) continue;
    Strings words;
    const bool is_first = replacements.empty();
    if (is_first) {
      for (const std::string& folder : our_folders) append(words, {"-rpath", folder});
    }
    // A run path that is wholly empty means none. Beside ours it would be an empty entry, so it is dropped.
    if (!path.list.empty()) append(words, {"-rpath", path.list});
    replacements.push_back({*path.words, std::move(words)});
  }
  return replacements;
}

// GNU's linkers take the run path from LD_RUN_PATH, but only if the line gives none. Our -rpath would switch
// that off, so this returns the list that we must then pass on.
std::string run_path_from_environment(const Context& context) {
  std::string list = variable("LD_RUN_PATH");
  if (list.empty() || !context.request.link.run_paths.empty()) return {};
  if (!is_one_of(context.probes.linker(), {Linker::bfd, Linker::gold})) return {};
  return list;
}

}  // namespace

RunPaths plan_run_paths(const Context& context, const std::vector<Library>& libraries) {
  const std::vector<RunPath>& users_paths = context.request.link.run_paths;
  Strings users_folders;
  for (const RunPath& path : users_paths) append(users_folders, split(path.list, ":"));

  RunPaths plan;
  plan.findings = warn_of_driver_stubs(users_folders);
  if (context.request.options.no_rpath) return plan;

  Strings our_folders;
  for (const std::string& folder : folders_wanting_run_path(libraries, users_folders)) {
    if (would_loader_misread(folder)) {
      plan.findings.push_back(
          {fmt::format("the output gets no run path to {}, whose name the loader would misread", folder),
           {"move the toolkit, or put a symbolic link to that folder on LD_LIBRARY_PATH"}});
    } else {
      our_folders.push_back(folder);
    }
  }
  if (our_folders.empty()) return plan;

  plan.replacements = insert_before_empty_entry(users_paths, our_folders);
  if (!plan.replacements.empty()) return plan;

  // Otherwise our folders go last.
  const std::string from_environment = run_path_from_environment(context);
  if (!from_environment.empty()) append(plan.flags, linker_option("-rpath", from_environment));
  for (const std::string& folder : our_folders) append(plan.flags, linker_option("-rpath", folder));
  return plan;
}

}  // namespace gpu_ld
