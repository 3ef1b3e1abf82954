// nvlink can drop the kernels and variables that no module's host code uses, which saves space and forgives
// their undefined references. It knows only of uses that nvcc saw as CUDA, though. C code, a module that
// declares `extern "C" void kernel(int*)`, and a caller of dlsym can all launch a kernel unseen. So it may
// prune only where none of those is possible, or where the link cannot do without.
#pragma once

#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

bool may_prune(const ResolvedInputs& resolved);

// Whether nvlink has missed something that no module defines, while no object names a kernel behind its back.
// A kernel that nothing launches may be what needs it, and under nvcc such a link succeeds.
bool must_prune(const InputReader& reader, const Selection& selection);

}  // namespace gpu_ld
