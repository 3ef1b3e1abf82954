// Questions about nvcc's options that several files of this folder ask.
#pragma once

#include "gpu_ld/cli/request.hpp"

namespace gpu_ld {

// The options of nvcc's on the line that a compile must get. A line that was written for gcc has none.
std::span<const nvcc::Match> nvcc_options_for_compiling(const Request& request);

// Whether one of the `options` has this long name, in whichever spelling it was given.
bool includes_nvcc_option(std::span<const nvcc::Match> options, std::string_view long_name);

// One of nvcc's options with its value, or any other single word.
struct NvccArgument {
  Strings words;
  std::optional<nvcc::Match> match;  // This is unset if the word is not an option of nvcc's.
};

// Groups the words of a line for nvcc, and loses none. `-arch sm_90 k.cu` has two arguments.
std::vector<NvccArgument> nvcc_arguments_in(std::span<const std::string> words);

}  // namespace gpu_ld
