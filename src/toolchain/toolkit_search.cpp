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

// A place where a toolkit may be.
struct Place {
  std::string folder = {};
  std::string reason;  // Why we look there. It becomes the toolkit's reason.
  // If this is set, the place is wherever this nvcc leads, which may take a process to learn.
  std::string nvcc = {};
};

using Places = std::vector<Place>;

constexpr std::array root_variables = {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"};
constexpr std::array environment_variables = {"CONDA_PREFIX", "VIRTUAL_ENV"};

constexpr CudaVersion oldest_supported{12, 0};

// The folders in which installers put toolkits.
struct SystemFolders {
  std::string top;
  Strings patterns;  // They are relative to `top`.
};

SystemFolders system_folders() {
  if (runs_on_windows) {
    return {.top = variable("ProgramFiles") + "/", .patterns = {"NVIDIA GPU Computing Toolkit/CUDA/v*"}};
  }
  return {.top = "/",
          .patterns = {"usr/local/cuda", "usr/local/cuda-*", "opt/cuda", "usr", "usr/lib/cuda",
                       "opt/nvidia/hpc_sdk/Linux_*/*"}};
}

// ROOT, for a file such as ROOT/bin/nvcc or ROOT/lib/libcudart.so.
std::string root_above(const std::string& file) { return parent_of(parent_of(file)); }

void add_variable(Places& places, const char* name) {
  const std::string value = variable(name);
  if (!value.empty()) places.push_back({.folder = value, .reason = name});
}

// An nvcc may be in its toolkit, or be a link into it, or be a wrapper that runs the real one.
void add_nvcc(Places& places, const std::string& nvcc, const char* reason) {
  if (!is_executable(nvcc) || is_ourselves(nvcc)) return;
  places.push_back({.folder = root_above(absolute_path(nvcc)), .reason = reason});
  places.push_back({.folder = root_above(real_path(nvcc)), .reason = reason});
  places.push_back({.reason = reason, .nvcc = nvcc});
}

// The path of the nvcc that CUDACXX names, or an empty string.
std::string nvcc_in_cudacxx() {
  const Strings words = command_in_variable("CUDACXX");
  if (words.empty()) return {};
  const bool has_launcher = words.size() > 1 && program_name(words[1]) == "nvcc";
  return first_on_path(has_launcher ? words[1] : words[0]).value_or("");
}

// The places that the user has named, which cost nothing to list.
Places named_places(const ToolkitRequest& request) {
  Places places;
  add_nvcc(places, request.first_nvcc, "gpu-nvcc stands in for its nvcc");
  for (const char* name : root_variables) add_variable(places, name);
  // In CUDAToolkit_ROOT CMake also takes a list, and a folder `bin` as well as the one above it.
  const std::string separators = fmt::format(";{}", folder_separator);
  for (const std::string& folder : split(variable("CUDAToolkit_ROOT"), separators)) {
    places.push_back({.folder = folder, .reason = "CUDAToolkit_ROOT"});
    add_nvcc(places, program_file(path_join(folder, "nvcc")), "CUDAToolkit_ROOT");
  }
  add_nvcc(places, nvcc_in_cudacxx(), "CUDACXX");
  for (const std::string& nvcc : programs_on_path("nvcc")) add_nvcc(places, nvcc, "nvcc on PATH");
  for (const char* name : environment_variables) add_variable(places, name);
  return places;
}

// The prefixes in which pip may have installed a toolkit.
Places python_places() {
  Places places;
  // If pip installed gpu-ld, the toolkit may be in the same environment, whether or not that is active.
  const std::string our_prefix = root_above(real_path(this_program()));
  if (is_file(path_join(our_prefix, "pyvenv.cfg")))
    places.push_back({.folder = our_prefix, .reason = "gpu-ld's own virtual environment"});
  if (const auto python = first_on_path(runs_on_windows ? "python" : "python3")) {
    // On Windows, Python is at the top of its prefix, unless that is a virtual environment.
    const bool is_at_top = is_folder(parent_of(*python) + "/Lib");
    places.push_back({.folder = is_at_top ? parent_of(*python) : root_above(*python),
                      .reason = program_name(*python) + " on PATH"});
  }
  if (const std::string home = variable("HOME"); !home.empty()) {
    places.push_back({.folder = home + "/.local", .reason = "pip's user folder"});
  }
  return places;
}

// The places that are tried if none of the named ones has a toolkit that fits.
Places usual_places(const ToolkitRequest& request) {
  Places places = python_places();
  const auto [top, patterns] = system_folders();
  for (const std::string& pattern : patterns) {
    for (const std::string& folder : glob_in(top, pattern))
      places.push_back({.folder = folder, .reason = "a usual folder"});
  }
  for (const std::string& library : request.named_libraries) {
    // A library is in ROOT/lib or in ROOT/targets/<arch>/lib.
    std::string root = root_above(real_path(library));
    if (file_name_of(parent_of(root)) == "targets") root = parent_of(parent_of(root));
    places.push_back({.folder = root, .reason = fmt::format("it holds {}", file_name_of(library))});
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

// Opens toolkits in the order of their places, until one is wanted. Opening one may take a process, so the
// later places are not looked at.
class ToolkitSearch {
 public:
  using Predicate = std::function<bool(const Toolkit&)>;

  ToolkitSearch(const ToolkitRequest& request, Answers& answers, Predicate is_wanted)
      : request_(request), answers_(answers), is_wanted_(std::move(is_wanted)) {}

  // Returns the toolkits that were found. If one was wanted, it is the last.
  std::vector<Toolkit> run() {
    if (request_.folder.empty()) {
      const bool is_done = try_places(named_places(request_));
      if (!is_done) try_places(usual_places(request_));
      return std::move(found_.empty() ? without_runtime_ : found_);
    }
    try_place({.folder = request_.folder, .reason = "--gpu-toolkit"});
    if (found_.empty()) {
      throw Error(
          fmt::format("there is no CUDA toolkit in {}: it has no bin/nvcc that runs", request_.folder),
          {"--gpu-toolkit (GPU_LD_TOOLKIT) names the folder above bin; without it gpu-ld finds one itself"});
    }
    return std::move(found_);
  }

 private:
  // Each of these returns true if it has found a toolkit that is wanted.
  bool try_places(const Places& places) {
    for (const Place& place : places) {
      if (try_place(place)) return true;
    }
    return false;
  }

  bool try_place(const Place& place) {
    if (!place.nvcc.empty())
      return try_root(parent_of(real_folder_of_nvcc(place.nvcc, answers_)), place.reason);
    if (try_root(place.folder, place.reason)) return true;
    for (const std::string& root : roots_below(place.folder)) {
      if (try_root(root, place.reason)) return true;
    }
    return false;
  }

  bool try_root(const std::string& root, const std::string& reason) {
    const bool is_new = seen_.insert(real_path(root)).second;
    if (!is_new) return false;
    std::optional<Toolkit> toolkit = open_toolkit(root, request_.machine, answers_);
    if (!toolkit) return false;
    toolkit->reason = reason;

    const bool is_users_choice = root == request_.folder;
    if (!toolkit->has_runtime()) {
      // A folder with only a link or a wrapper called nvcc, such as /usr/local, is not a toolkit.
      if (!is_users_choice && !toolkit->has_nvcc_profile()) return false;
      // If the toolkit's parts have folders of their own, the link's -L options may lead to the runtime.
      if (request_.link_folders) append(toolkit->library_folders, request_.link_folders());
      if (!is_users_choice && !toolkit->has_runtime()) {
        without_runtime_.push_back(std::move(*toolkit));
        return false;
      }
    }
    found_.push_back(std::move(*toolkit));
    return is_wanted_(found_.back());
  }

  const ToolkitRequest& request_;
  Answers& answers_;
  Predicate is_wanted_;
  std::set<std::string> seen_;  // The real paths of the roots that were tried.
  std::vector<Toolkit> found_;
  // These count only if no other is found. They can still compile, if the line says where the headers are.
  std::vector<Toolkit> without_runtime_;
};

}  // namespace

std::optional<Toolkit> find_toolkit(const ToolkitRequest& request, Answers& answers) {
  const CudaVersion least = request.objects.value_or(oldest_supported);
  const auto is_new_enough = [&](const Toolkit& toolkit) { return toolkit.version >= least; };
  const auto fits = [&](const Toolkit& toolkit) {
    return is_new_enough(toolkit) && (!request.objects || toolkit.version.major == least.major);
  };
  const std::vector<Toolkit> found = ToolkitSearch(request, answers, fits).run();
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
  const auto wants_none = [](const Toolkit&) { return false; };
  return ToolkitSearch(request, answers, wants_none).run();
}

Strings command_in_variable(const char* name) {
  const std::string value(trim(variable(name)));
  // CMake also takes a path with spaces in it and no quotes around it.
  if (is_executable(value)) return {value};
  return split_response_file(runs_on_windows ? replace_all(value, "\\", "/") : value, Escaping::shell);
}

Error no_toolkit_error(std::string_view needed_for) {
  std::vector<Strings> rows;
  const auto add_row = [&](const char* name) {
    rows.push_back({name, variable(name).empty() ? "(not set)" : variable(name)});
  };
  for (const char* name : root_variables) add_row(name);
  add_row("CUDACXX");
  rows.push_back({"PATH", variable("PATH")});
  for (const char* name : environment_variables) add_row(name);
  rows.push_back({"Python", "the packages of python3 and of ~/.local"});
  const auto [top, patterns] = system_folders();
  rows.push_back({"folders", top + join(patterns, " " + top)});
  return Error(fmt::format("{}, but no CUDA toolkit was found", needed_for),
               {"looked for bin/nvcc and the CUDA runtime in:\n" + table(rows),
                "install a toolkit, or name its folder with --gpu-toolkit=DIR or CUDA_HOME"});
}

}  // namespace gpu_ld
