// A CUDA toolkit, in any of the layouts that it is shipped in:
//
//     NVIDIA's installer   ROOT/{bin,include,lib64}
//     conda                ROOT/bin and ROOT/targets/<arch>/{include,lib}
//     wheels               site-packages/nvidia/cu13/{bin,include,lib}, cuDNN and NCCL beside it
//     Debian               /usr/bin, /usr/lib/nvidia-cuda-toolkit/bin and /usr/lib/<multiarch>
//     HPC SDK              RELEASE/cuda/<version>, RELEASE/math_libs/<version> and RELEASE/comm_libs
//     Windows              ROOT/{bin,include,lib/x64}, where conda's ROOT is its prefix's Library
//
// Nix and Spack give each part a folder of its own. The parts are then where nvcc finds them: by its profile,
// by the compiler's variables, or by the folders of the link.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/formats/architecture.hpp"

namespace gpu_ld {

struct Toolkit {
  std::string root;
  std::string reason;   // How the toolkit was found, such as "CUDA_HOME".
  std::string tools;    // The folder of the real nvcc, nvlink and crt/link.stub.
  std::string wrapper;  // ROOT/bin/nvcc, if that is a script or a launcher that runs the real one.
  std::string include;  // The folder of the headers, or empty if none was found.
  Strings library_folders;

  CudaVersion version;
  std::string release;    // The whole version, such as "13.0.88".
  std::string nvvm = {};  // The folder above libdevice, if the toolkit's parts are in separate folders.

  // The program to run, which is the wrapper if there is one.
  std::string nvcc() const;
  // What messages call the toolkit, such as "CUDA 13.0 in /usr/local/cuda".
  std::string name() const;
  bool is_for_windows() const { return nvcc().ends_with(".exe"); }
  // Whether ROOT/bin has nvcc's profile. A lone link or wrapper called nvcc does not make its folder a
  // toolkit.
  bool has_nvcc_profile() const;
  bool has_runtime() const {
    return find_library("libcudadevrt.a") || (is_for_windows() && find_library("cudart.lib"));
  }

  // Finds a file in the library folders, or else in their `stubs`, where the driver's libraries are. `name`
  // may end in `*`.
  std::optional<std::string> find_library(const std::string& name) const;

  // The path of a program that nvcc runs. Debian keeps those in ROOT/bin, apart from nvcc.
  std::string tool(const std::string& name) const;
};

// A digest of the contents of these files, which does not depend on where or when they were installed. It is
// remembered, so the files are read only once.
std::string remembered_digest_of(const Strings& files, Answers& answers);

// The folder that the real nvcc runs from, even if `nvcc` is a link, a script or a launcher such as ccache.
std::string real_folder_of_nvcc(const std::string& nvcc, Answers& answers);

// Whether `root` has an nvcc that this system can run. A copy of Windows' toolkit on Linux has none.
bool has_nvcc(const std::string& root);

// The toolkit at `root`, if its nvcc runs. `machine` is the processor that the link is for.
std::optional<Toolkit> open_toolkit(const std::string& root, const std::string& machine, Answers& answers);

// The remaining functions ask the toolkit's programs, and are in toolkit_questions.cpp.

// The version that `nvcc --version` prints, such as "13.0.88", or an empty string if nvcc does not run.
std::string release_of(const Toolkit& toolkit, Answers& answers);

// Where nvcc's profile says that the parts are.
struct NvccFolders {
  Strings headers;
  Strings libraries;
  std::string libdevice;
};
NvccFolders folders_in_nvcc_profile(const Toolkit& toolkit, Answers& answers);

// The numbers of the architectures that the toolkit can link for, in ascending order.
std::vector<unsigned> supported_architectures(const Toolkit& toolkit, Answers& answers);

// The architecture that nvcc compiles for when it is given none.
Architecture default_architecture(const Toolkit& toolkit, Answers& answers);

// Whether `nvcc --help` lists the option.
bool has_option(const Toolkit& toolkit, std::string_view long_name, Answers& answers);

// Whether ptxas can compile kernels side by side, which that of CUDA 12.0 cannot.
bool ptxas_has_threads(const Toolkit& toolkit, Answers& answers);

// The architectures of this machine's GPUs. There are none if it has no GPU or no driver.
Architectures installed_architectures(const Toolkit& toolkit);

}  // namespace gpu_ld
