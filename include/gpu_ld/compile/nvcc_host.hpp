// The host compiler that nvcc compiles with. It need not be the one that links: each toolkit refuses the
// compilers that are newer than it, and distributions move sooner than toolkits do.
#pragma once

#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

struct NvccHost {
  Host host;
  std::string reason;
  bool is_accepted = true;  // Else nothing better was found, and nvcc will most likely stop.
};

// The user's choice, in our options or nvcc's variables; else the link's host, if the toolkit accepts it;
// else the newest g++ on PATH that it accepts.
// `for_source` is the request with the options that only CUDA sources get.
NvccHost choose_nvcc_host(const Context& context, const Request& for_source, const Toolkit& toolkit);

// Takes the choice out of nvcc's flag variables, since nvcc warns of a second -ccbin.
void hide_choice_of_host(Command& nvcc);

}  // namespace gpu_ld
