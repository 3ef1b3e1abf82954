// The host compiler that nvcc compiles with. It need not be the one that links: each toolkit refuses the
// compilers that are newer than it, and distributions move sooner than toolkits do.
#pragma once

#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

struct NvccHost {
  Host host;
  std::string reason;  // --explain and the doctor show why it was chosen.
  // If this is false, the toolkit refuses the compiler but we found none better, so nvcc will most likely
  // stop.
  bool is_accepted = true;
};

// Returns the first of these:
//
//   1. the compiler that the user names, with an option or in the variables of nvcc and CMake;
//   2. the link's host compiler, if the toolkit accepts it or the user has turned nvcc's check off;
//   3. the newest g++ on PATH that the toolkit accepts;
//   4. the link's host compiler after all.
//
// `for_source` is the request with the options that only CUDA sources get.
NvccHost choose_nvcc_host(const Context& context, const Request& for_source, const Toolkit& toolkit);

// Takes -ccbin out of the flag variables that `nvcc` will see, since it warns of a second one.
void hide_choice_of_host(Command& nvcc);

}  // namespace gpu_ld
