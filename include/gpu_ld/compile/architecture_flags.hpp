// Which GPUs a CUDA source is compiled for, and nvcc's flags for that.
#pragma once

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

Strings architectures_in_cmakes_variable();

// Those that the request names; else those of CUDAARCHS; else this machine's. None means nvcc's default.
Strings architectures_to_compile(const Request& request, const Toolkit& toolkit);

// `makes_module` says that the job is `nvcc -dc`, to which gcc's -flto adds code for device LTO.
Strings architecture_flags(const Request& request, const Toolkit& toolkit, bool makes_module,
                           Answers& answers);

}  // namespace gpu_ld
