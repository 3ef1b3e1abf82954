// A file with a CUDA runtime of its own must launch its own kernels. Suppose that liba.so and libb.so each
// have a static runtime, and each export the host function of the kernel `fill<float>`. The loader gives both
// libraries the function in liba.so. libb.so then starts a launch with its own runtime and finishes it with
// liba.so's, which knows nothing of it. The cure is to bind such a function inside its file.
//
// Binding a function inside its file also keeps a program from overriding it, and from taking its address
// without PIE. So we bind only what takes part in a launch, and only if it can exist twice: C++ makes a
// template or an inline function in every file that uses it, and any other function counts if a library on
// the line has it too.
#pragma once

#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// Returns references that narrow the visibility of those functions, for an object that joins the link. A
// library still exports the functions, and a program does not.
std::vector<elf::NewSymbol> bind_own_kernels(const Link& link);

}  // namespace gpu_ld
