// Options that reach us through a flag of gcc's, where a build lets a package set nothing else.
//
//     -wrapper gpu-ld,--extended-lambda,--gpu-arch=sm_80,sm_90     ours, and nvcc's for CUDA sources
//     -Wl,--gpu-cudart=shared                                      ours
//
// gcc cuts both at every comma, so the items of a list must be put together again. It keeps only the last
// -wrapper of a line, and every -Wl.
#pragma once

#include "gpu_ld/cli/gcc_line.hpp"

namespace gpu_ld {

// How many of the `words` that follow our name are options. gcc's own command may come after those.
std::size_t wrapper_options_length(std::span<const std::string> words);

// Adds the `words` that follow our name in the value of -wrapper.
void read_wrapper_options(std::span<const std::string> words, Arguments& arguments);

// Moves our options out of those for the linker. Returns whether there was one.
bool take_options_from_linker(Arguments& arguments);

}  // namespace gpu_ld
