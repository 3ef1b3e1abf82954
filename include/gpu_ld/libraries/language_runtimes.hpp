// Chooses the runtime libraries of C++, Fortran and OpenMP. g++, gfortran and -fopenmp would add them, but
// plain gcc does not. Nearly every .cu file needs C++'s, even in a program that is otherwise all C.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// Returns the runtimes that the link needs and that the host compiler does not add by itself.
std::vector<Library> language_runtimes(const ResolvedInputs& resolved);

// Whether the name looks like one that the C++ library defines.
bool is_cxx_runtime_symbol(std::string_view name);

// Whether gpu-ld must add to the link even if it has no CUDA code. That is so if it has OpenACC code or code
// from NVIDIA's HPC SDK, or if it has C++ code and the line was written for nvcc.
bool needs_compiler_runtime(const ResolvedInputs& resolved);

}  // namespace gpu_ld
