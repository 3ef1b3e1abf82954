// CUDA sources for Windows. nvcc compiles there only with MSVC, which reads none of gcc's flags. clang can do
// without both, and also from Linux, but cannot read most of CUDA's headers for device code.
#pragma once

#include "gpu_ld/compile/compile.hpp"

namespace gpu_ld {

CompilePlan plan_compiles_for_windows(const Context& context);

}  // namespace gpu_ld
