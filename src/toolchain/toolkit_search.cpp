#include "gpu_ld/toolchain/toolkit_search.hpp"

#include <array>
#include <set>

#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/host.hpp"

namespace gpu_ld {
namespace {

struct Place {
  std::string folder;
  std::string reason;
  std::string nvcc = {};  // If set, the place is wherever this leads, which may take a process to learn.
};

constexpr std::array root_variables = {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"};
constexpr std::array environment_variables = {"CONDA_PREFIX", "VIRTUAL_ENV"};

// Patterns, from the root of the system.
std::pair<std::string, Strings> system_folders() {
  if (runs_on_windows) return {variable("ProgramFiles") + "/", {"NVIDIA GPU Computing Toolkit/CUDA/v*"}};
  return {"/",
          {"usr/local/cuda", "usr/local/cuda-*", "opt/cuda", "usr", "usr/lib/cuda",
           "opt/nvidia/hpc_sdk/Linux_*/*"}};
}

// The places that are named outright, and cost nothing to list.
std::vector<Place> named_places(const ToolkitRequest& request) {
  std::vector<Place> places;
  const auto add_variable = [&](const char* name) {
    if (const std::string value = variable(name); !value.empty()) places.push_back({value, name});
  };
  const auto add_nvcc = [&](const std::string& nvcc, const char* reason) {
    if (!is_executable(nvcc) || is_ourselves(nvcc)) return;
    for (const std::string& path : {absolute_path(nvcc), real_path(nvcc)}) {
      places.push_back({parent_of(parent_of(path)), reason});
    }
    places.push_back({{}, reason, nvcc});
  };
  add_nvcc(request.first_nvcc, "gpu-nvcc stands in for its nvcc");
  for (const char* name : root_variables) add_variable(name);
  // CMake takes a list there, and a folder `bin` as well as the one above it.
  for (const std::string& folder :
       split(variable("CUDAToolkit_ROOT"), fmt::format(";{}", folder_separator))) {
    places.push_back({folder, "CUDAToolkit_ROOT"});
    add_nvcc(program_file(path_join(folder, "nvcc")), "CUDAToolkit_ROOT");
  }
  if (const Strings words = command_in_variable("CUDACXX"); !words.empty()) {
    // A launcher may stand before nvcc.
    const std::string& nvcc = words[words.size() > 1 && program_name(words[1]) == "nvcc" ? 1 : 0];
    add_nvcc(first_on_path(nvcc).value_or(""), "CUDACXX");
  }
  for (const std::string& nvcc : programs_on_path("nvcc")) add_nvcc(nvcc, "nvcc on PATH");
  for (const char* name : environment_variables) add_variable(name);
  return places;
}

std::vector<Place> usual_places(const ToolkitRequest& request) {
  std::vector<Place> places;
  // pip put the toolkit beside us, whether or not its environment is active.
  if (const std::string prefix = parent_of(parent_of(real_path(this_program())));
      is_file(path_join(prefix, "pyvenv.cfg")))
    places.push_back({prefix, "gpu-ld's own virtual environment"});
  if (const auto python = first_on_path(runs_on_windows ? "python" : "python3")) {
    // On Windows it is at the top of its prefix, unless that is a virtual environment.
    const bool is_at_top = is_folder(parent_of(*python) + "/Lib");
    places.push_back(
        {is_at_top ? parent_of(*python) : parent_of(parent_of(*python)), program_name(*python) + " on PATH"});
  }
  if (const std::string home = variable("HOME"); !home.empty()) {
    places.push_back({home + "/.local", "pip's user folder"});
  }
  const auto [top, patterns] = system_folders();
  for (const std::string& pattern : patterns) {
    for (const std::string& folder : glob_in(top, pattern)) places.push_back({folder, "a usual folder"});
  }
  for (const std::string& library : request.named_libraries) {
    const std::string root = parent_of(parent_of(real_path(library)));
    const bool is_target = file_name_of(parent_of(root)) == "targets";
    places.push_back(
        {is_target ? parent_of(parent_of(root)) : root, fmt::format("it holds {}", file_name_of(library))});
  }
  return places;
}

// The toolkits that a Python environment or the HPC SDK keeps further down.
Strings roots_below(const std::string& folder) {
  Strings roots;
  for (const char* pattern :
       {"lib/python3*/*-packages/nvidia/cu[0-9]*", "nvidia/cu[0-9]*", "cu[0-9]*", "cuda/[0-9]*",
        "[0-9]*.[0-9]*", "Lib/site-packages/nvidia/cu[0-9]*", "Library"}) {
    append(roots, glob_in(folder, pattern));
  }
  if (file_name_of(folder) == "compilers") append(roots, glob_in(parent_of(folder), "cuda/[0-9]*"));
  return roots;
}

// Goes on until `is_wanted` holds for a toolkit, which is then the last in the result.
template <typename Predicate>
std::vector<Toolkit> search(const ToolkitRequest& request, Answers& answers, Predicate is_wanted) {
  std::set<std::string> seen;
  std::vector<Toolkit> found;
  // These can still compile, if the line says where the headers are.
  std::vector<Toolkit> without_runtime;
  const auto try_place = [&](const Place& place) {
    const auto try_root = [&](const std::string& root) {
      auto toolkit =
          seen.insert(real_path(root)).second ? open_toolkit(root, request.machine, answers) : std::nullopt;
      if (!toolkit) return false;
      toolkit->reason = place.reason;
      if (!toolkit->has_runtime() && request.link_folders &&
          (toolkit->is_home_of_nvcc() || root == request.folder))
        append(toolkit->library_folders, request.link_folders());
      if (!toolkit->has_runtime() && root != request.folder) {
        if (toolkit->is_home_of_nvcc()) without_runtime.push_back(std::move(*toolkit));
        return false;
      }
      return is_wanted(found.emplace_back(std::move(*toolkit)));
    };
    if (!place.nvcc.empty()) return try_root(parent_of(home_of_nvcc(place.nvcc, answers)));
    return try_root(place.folder) || std::ranges::any_of(roots_below(place.folder), try_root);
  };
  if (request.folder.empty()) {
    static_cast<void>(std::ranges::any_of(named_places(request), try_place) ||
                      std::ranges::any_of(usual_places(request), try_place));
    return found.empty() ? without_runtime : found;
  }
  if (try_place({request.folder, "--gpu-toolkit"}) || !found.empty()) return found;
  throw Error(
      fmt::format("there is no CUDA toolkit in {}: it has no bin/nvcc that runs", request.folder),
      {"--gpu-toolkit (GPU_LD_TOOLKIT) names the folder above bin; without it gpu-ld finds one itself"});
}

}  // namespace

std::optional<Toolkit> find_toolkit(const ToolkitRequest& request, Answers& answers) {
  const CudaVersion least = request.objects.value_or(CudaVersion{12, 0});
  const auto is_new_enough = [&](const Toolkit& toolkit) { return toolkit.version >= least; };
  const auto fits = [&](const Toolkit& toolkit) {
    return is_new_enough(toolkit) && (!request.objects || toolkit.version.major == least.major);
  };
  const std::vector<Toolkit> found = search(request, answers, fits);
  if (found.empty()) return std::nullopt;
  if (fits(found.back())) return found.back();
  const auto newer = std::ranges::find_if(found, is_new_enough);
  return newer != found.end() ? *newer : found.front();
}

Toolkit require_toolkit(const ToolkitRequest& request, Answers& answers, std::string_view needed_for) {
  if (auto toolkit = find_toolkit(request, answers)) return std::move(*toolkit);
  throw no_toolkit_error(needed_for);
}

std::vector<Toolkit> all_toolkits(const ToolkitRequest& request, Answers& answers) {
  return search(request, answers, [](const Toolkit&) { return false; });
}

Strings command_in_variable(const char* name) {
  const std::string value(trim(variable(name)));
  // A path may hold spaces and no quotes.
  if (is_executable(value)) return {value};
  return split_response_file(runs_on_windows ? replace_all(value, "\\", "/") : value, Escaping::shell);
}

Error no_toolkit_error(std::string_view needed_for) {
  std::vector<Strings> rows;
  const auto add_variable = [&](const char* name) {
    rows.push_back({name, variable(name).empty() ? "(not set)" : variable(name)});
  };
  for (const char* name : root_variables) add_variable(name);
  add_variable("CUDACXX");
  rows.push_back({"PATH", variable("PATH")});
  for (const char* name : environment_variables) add_variable(name);
  rows.push_back({"Python", "the packages of python3 and of ~/.local"});
  const auto [top, patterns] = system_folders();
  rows.push_back({"folders", top + join(patterns, " " + top)});
  return Error(fmt::format("{}, but no CUDA toolkit was found", needed_for),
               {"looked for bin/nvcc and the CUDA runtime in:\n" + table(rows),
                "install a toolkit, or name its folder with --gpu-toolkit=DIR or CUDA_HOME"});
}

}  // namespace gpu_ld
