#include "gpu_ld/toolchain/overlay.hpp"

#include <map>

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

// A link of this name leads to the toolkit's root, and marks its folder as an overlay.
constexpr const char* link_to_toolkit = "gpu-ld-toolkit";

// Maps the path of each link within the overlay to its target.
using Links = std::map<std::string, std::string>;

void add_our_names(Links& links) {
  const std::string ourselves = real_path(this_program());
  for (const char* name : {"nvcc", "gpu-ld", "gpu-cc", "gpu-c++", "gpu-fc", "gpu-nvcc"}) {
    links[path_join("bin", name)] = ourselves;
  }
  // Debian's Python and GHC call gcc by its long name, such as x86_64-linux-gnu-gcc. A name gets a link only
  // if there is such a compiler, since a configure script must not find one that is not there.
  for (const std::string& prefix : {std::string(), this_machine() + "-linux-gnu-"}) {
    for (const char* name : {"gcc", "g++", "cc", "c++", "gfortran"}) {
      if (command_for_program(prefix + name)) links[path_join("bin", prefix + name)] = ourselves;
    }
  }
}

// We link the toolkit's programs one by one. Its `bin` may be that of a whole system or conda environment,
// and the overlay comes first on PATH, where it must not hide other programs.
void add_tools(Links& links, const Toolkit& toolkit) {
  for (const char* name :
       {"bin2c", "compute-sanitizer", "cu++filt", "cuda-gdb", "cudafe++", "cuobjdump", "fatbinary",
        "__nvcc_device_query", "nvdisasm", "nvlink", "nvprune", "ptxas", "tileiras"}) {
    links[path_join("bin", name)] = toolkit.tool(name);
  }
  links["bin/crt"] = path_join(toolkit.tools, "crt");
}

// The headers and libraries appear both at the top and under targets/, as in the layout of NVIDIA's
// installer.
void add_folders(Links& links, const Toolkit& toolkit) {
  const auto runtime = toolkit.find_library("libcudart*");
  const std::string libraries = runtime ? parent_of(*runtime) : "";
  const std::string target = this_machine() == "aarch64" ? "sbsa" : this_machine();
  for (const std::string& top : {std::string(), fmt::format("targets/{}-linux/", target)}) {
    links[top + "include"] = toolkit.include;
    links[top + "lib"] = libraries;
  }
  links["lib64"] = libraries;
  links["nvvm"] = toolkit.nvvm.empty() ? path_join(parent_of(toolkit.tools), "nvvm") : toolkit.nvvm;
  for (const char* name : {"extras", "version.json"}) links[name] = path_join(toolkit.root, name);
}

// Makes each link whose target exists, and removes any old one whose target does not.
void fill_overlay(const std::string& folder, const Toolkit& toolkit) {
  Links links;
  add_our_names(links);
  add_tools(links, toolkit);
  add_folders(links, toolkit);
  for (const auto& [name, target] : links) {
    const std::string path = path_join(folder, name);
    if (is_file(target) || is_folder(target)) {
      replace_symlink(target, path);
    } else if (!target_of_symlink(path).empty()) {
      remove_tree(path);
    }
  }
  replace_symlink(toolkit.root, path_join(folder, link_to_toolkit));
}

}  // namespace

std::string make_overlay(const Toolkit& toolkit) {
  if (runs_on_windows) throw Error("there is no overlay on Windows, since it is made of symbolic links");
  if (user_data_folder().empty())
    throw Error("the overlay has no place, since neither XDG_DATA_HOME nor HOME is set");
  constexpr std::size_t digits_in_name = 12;
  const std::string digest = Hasher().field(toolkit.root).field(real_path(this_program())).digest();
  const std::string name =
      fmt::format("gpu-ld/overlays/cuda-{}-{}", toolkit.version.name(), digest.substr(0, digits_in_name));
  std::string folder = path_join(user_data_folder(), name);
  fill_overlay(folder, toolkit);
  return folder;
}

std::string toolkit_behind(const std::string& folder) {
  return target_of_symlink(path_join(folder, link_to_toolkit));
}

std::optional<std::string> nvcc_behind_overlay(const std::string& called, const Options& options,
                                               Answers& answers) {
  // In an overlay we are FOLDER/bin/nvcc. Only `bin` is resolved, since the last link leads to gpu-ld itself.
  const std::string program = first_on_path(called).value_or(called);
  const std::string folder = parent_of(real_path(parent_of(program)));
  if (toolkit_behind(folder).empty()) return std::nullopt;
  if (!has_nvcc(toolkit_behind(folder))) {
    fill_overlay(folder, require_toolkit({.folder = options.toolkit, .machine = this_machine()}, answers,
                                         fmt::format("the overlay {} has lost its toolkit", folder)));
  }
  return path_join(toolkit_behind(folder), "bin/nvcc");
}

}  // namespace gpu_ld
