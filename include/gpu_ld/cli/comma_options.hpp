// Some builds let a package set nothing but gcc's flags, so options can reach us inside two of those:
//
//     -wrapper gpu-ld,--extended-lambda,--gpu-arch=sm_80,sm_90     our options, and nvcc's for CUDA sources
//     -Wl,--gpu-cudart=shared                                      our options only
//
// gcc cuts both at every comma, so `--gpu-arch=sm_80,sm_90` arrives as two words that must be joined again.
// gcc keeps only the last -wrapper of a line, but every -Wl.
#pragma once

#include "gpu_ld/cli/gcc_line.hpp"

namespace gpu_ld {

// Counts how many of the `words` that follow our name are options. gcc's own command may come after those.
std::size_t wrapper_options_length(std::span<const std::string> words);

// Adds to `arguments` the `words` that follow our name in the value of -wrapper.
void read_wrapper_options(std::span<const std::string> words, Arguments& arguments);

// Moves our options from the arguments for the linker to `arguments.own`, and returns whether there were any.
bool take_options_from_linker(Arguments& arguments);

}  // namespace gpu_ld
