// Settles the options of one CUDA source, which come from three places. Where two set the same thing, the
// earlier one in this list wins:
//
//   1. the command line, with nvcc's options behind -wrapper;
//   2. the source's pragmas;
//   3. the environment variables, ours and nvcc's.
//
// So `#pragma gpu_ld -maxrregcount=32` gives way to a -maxrregcount on the line, and replaces one in
// NVCC_APPEND_FLAGS.
#pragma once

#include "gpu_ld/compile/pragmas.hpp"

namespace gpu_ld {

// Returns the `pragmas` that the command line does not override. `line` holds its options of nvcc's, and
// `request` tells whether it has --gpu-arch.
std::vector<Pragma> pragmas_in_force(std::vector<Pragma> pragmas, const Request& request,
                                     const std::vector<nvcc::Match>& line);

// Returns the `words` for nvcc, less the options that one of the `pragmas` replaces.
Strings without_replaced(const Strings& words, const std::vector<Pragma>& pragmas);

// Takes those options out of the flag variables that `nvcc` will see.
void hide_replaced_variables(Command& nvcc, const std::vector<Pragma>& pragmas);

struct SourceOptions {
  Request request;                      // This is the request as if all the options stood on the line.
  bool has_pragmas = false;             // This is also set if the line overrides them all.
  std::vector<Pragma> pragmas = {};     // These are the pragmas in force.
  std::vector<GivenOption> given = {};  // --explain shows these options, which only CUDA sources get.
};

SourceOptions options_of_source(const Request& request, const std::string& source);

}  // namespace gpu_ld
