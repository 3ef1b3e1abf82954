#include "gpu_ld/libraries/run_paths.hpp"

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// The folder that really holds a shared library, if the loader needs telling and can safely be told.
std::optional<std::string> run_path_for(const std::string& library) {
  std::string folder = parent_of(real_path(library));
  if (file_name_of(folder) == "stubs" || file_name_of(parent_of(library)) == "stubs") {
    // The real library is one folder up, unless it comes with the driver.
    const Strings real = glob_in(parent_of(parent_of(library)), fmt::format("{}.*", file_name_of(library)));
    if (real.empty()) return std::nullopt;
    folder = parent_of(real_path(real.front()));
  }
  for (const char* system : {"/lib", "/lib64", "/usr/lib", "/usr/lib64"}) {
    if (folder == system || (parent_of(folder) == system && folder.ends_with("-linux-gnu"))) {
      return std::nullopt;
    }
  }
  // conda's lib would override libstdc++ too.
  if (file_name_of(folder) == "stubs" || is_folder(folder + "/../conda-meta")) return std::nullopt;
  return folder;
}

bool has_empty_entry(const RunPath& path) { return contains(fmt::format(":{}:", path.list), "::"); }

// GNU's linkers take the run path from this variable, but only if the line gives none.
std::string inherited_run_path(const Context& context) {
  std::string list = variable("LD_RUN_PATH");
  if (list.empty() || !context.request.link.run_paths.empty()) return {};
  return is_one_of(context.probes.linker(), {Linker::bfd, Linker::gold}) ? list : "";
}

// pip builds a wheel with a toolkit that it has installed there. Once that is gone, anyone may create the
// folder.
bool is_in_temporary_folder(const std::string& folder) {
  const std::string temporary = real_path(variable("TMPDIR").empty() ? "/tmp" : variable("TMPDIR"));
  return (folder + "/").starts_with(temporary + "/");
}

// The toolkit's stub of the driver is called libcuda.so, under which name nothing loads it. But people give
// it the driver's name too, to get a link through.
bool has_loadable_stub_of_driver(const std::string& folder) {
  const std::string path = path_join(folder, "libcuda.so.1");
  constexpr std::uint64_t least_size_of_driver = 1 << 20;
  return is_file(path) && status_of(path).value_or(FileStatus{}).size < least_size_of_driver &&
         is_same_file(path, path_join(parent_of(real_path(path)), "libcuda.so"));
}

}  // namespace

RunPaths plan_run_paths(const Context& context, const std::vector<Library>& libraries) {
  const std::vector<RunPath>& theirs = context.request.link.run_paths;
  RunPaths plan;
  Strings known;
  for (const RunPath& path : theirs) append(known, split(path.list, ":"));
  for (const std::string& folder : known) {
    if (!has_loadable_stub_of_driver(folder)) continue;
    plan.warnings.push_back(
        {fmt::format("the run path {} leads to stubs, which are for linking only", folder),
         {"a program that loads libcuda from there finds no GPU; remove that -rpath"}});
  }

  Strings ours;
  for (const Library& library : libraries) {
    const bool is_wanted = library.is_shared_file() && !context.request.options.no_rpath;
    const auto folder = is_wanted ? run_path_for(library.path) : std::nullopt;
    if (!folder || is_one_of(*folder, known) || is_in_temporary_folder(*folder)) continue;
    known.push_back(*folder);
    // The loader would cut it in two at a colon, of which the second is relative, and would expand $LIB.
    if (contains_any(*folder, {":", "$ORIGIN", "$LIB", "$PLATFORM", "${"})) {
      plan.warnings.push_back(
          {fmt::format("the output gets no run path to {}, whose name the loader would misread", *folder),
           {"move the toolkit, or put a symbolic link to that folder on LD_LIBRARY_PATH"}});
    } else {
      ours.push_back(*folder);
    }
  }
  if (ours.empty()) return plan;

  for (const RunPath& path : theirs) {
    if (!has_empty_entry(path) || !path.words) continue;
    // Alone, an empty run path means none. Beside ours it would be an empty entry, so it goes.
    Strings& words = plan.replacements.emplace_back(Replacement{*path.words, {}}).files;
    for (const std::string& folder : std::exchange(ours, {})) append(words, {"-rpath", folder});
    if (!path.list.empty()) append(words, {"-rpath", path.list});
  }
  if (const std::string inherited = inherited_run_path(context); !inherited.empty())
    append(plan.flags, linker_option("-rpath", inherited));
  for (const std::string& folder : ours) append(plan.flags, linker_option("-rpath", folder));
  return plan;
}

}  // namespace gpu_ld
