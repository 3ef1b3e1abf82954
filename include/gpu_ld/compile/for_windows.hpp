// Plans the compiles of CUDA sources for Windows. There nvcc works only with MSVC, which reads none of gcc's
// flags, so only the commonest are passed on. Without MSVC, clang compiles the source by itself. That also
// works from Linux, but clang cannot read most of CUDA's headers for device code.
#pragma once

#include "gpu_ld/compile/compile.hpp"

namespace gpu_ld {

CompilePlan plan_compiles_for_windows(const Context& context);

}  // namespace gpu_ld
