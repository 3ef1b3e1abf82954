// nvlink can *prune* an image: it drops the kernels and variables that no module's host code uses. That saves
// space, and forgives the undefined references of what is dropped.
//
// nvlink knows only of the uses that nvcc saw as CUDA, though. Suppose that k.cu defines the kernel `fill`
// and never launches it, and that main.c hands its address to cudaLaunchKernel. nvlink drops `fill`, the link
// succeeds, and the launch fails. A module that declares `extern "C" void fill(int*)` and a caller of dlsym
// can launch it unseen too. So we prune only where none of those is possible, or where the link would
// otherwise fail.
#pragma once

#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

// Whether pruning is safe. It is for a program that exports no symbols, if all the user's objects come
// straight from nvcc and nvlink knows of each kernel and variable that one of them takes from another.
bool may_prune(const ResolvedInputs& resolved);

// Whether an earlier try at this link missed a symbol that no module defines, and pruning may mend that. The
// code that needs the symbol may be a kernel that nothing launches, and under nvcc such a link succeeds. The
// answer is no if an object refers to a kernel or a variable of whose use nvlink does not know.
bool must_prune(const InputReader& reader, const Selection& selection);

}  // namespace gpu_ld
