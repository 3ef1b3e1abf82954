// A file with a CUDA runtime of its own must launch its own kernels. If two libraries export the host
// function of one kernel template, the loader gives both the first, whose runtime the second's launches never
// reach.
//
// Binding a function inside its file also keeps a program from overriding it, and from taking its address
// without PIE. So we bind only what takes part in a launch, and only if it can exist twice: C++ makes a
// template or an inline function in every file that uses it, and any other function counts if a library on
// the line has it too.
#pragma once

#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// References that narrow the visibility of those functions. A library still exports them, and a program does
// not.
std::vector<elf::NewSymbol> bind_own_kernels(const Link& link);

}  // namespace gpu_ld
