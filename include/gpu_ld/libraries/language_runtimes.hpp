// The runtimes that g++, gfortran and -fopenmp would add, for a link that gcc does. Nearly every .cu file
// needs C++'s.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

std::vector<Library> language_runtimes(const ResolvedInputs& resolved);

bool is_cxx_runtime_symbol(std::string_view name);

// Whether the link is ours even with no CUDA in it: it has OpenACC code, or C++ code on a line for nvcc.
bool needs_compilers_runtime(const ResolvedInputs& resolved);

}  // namespace gpu_ld
