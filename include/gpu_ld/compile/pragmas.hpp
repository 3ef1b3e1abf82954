// `#pragma gpu_ld OPTION...`: options that stand in a CUDA source, before its code.
//
// They are read before the preprocessor runs, since they decide how it runs. So no macro and no condition can
// act on them. They may also stand in a .cu file that the source includes, as a .cu.c file does.
//
// Compiling a source must not run or write whatever it asks for, so only options that change nothing but its
// own code are taken.
#pragma once

#include "gpu_ld/cli/request.hpp"

namespace gpu_ld {

struct Pragma {
  nvcc::Match match;  // Its `option` is null for --gpu-arch.
  std::string origin;

  bool names_architectures() const;
  GivenOption as_given() const { return {.text = join(match.words, " "), .origin = origin}; }
};

// One for each option, in order.
std::vector<Pragma> read_pragmas(const Request& request, const std::string& source);

}  // namespace gpu_ld
