// Reads the options that a CUDA source gives itself, before its code, as in
//
//     #pragma gpu_ld --gpu-arch=90 --use_fast_math
//
// They are read before the preprocessor runs, since they decide how it runs. So no macro and no condition can
// act on them. They may also stand in a .cu file that the source includes, as a .cu.c file does.
//
// Compiling a source must not run or write whatever it asks for, so only options that change nothing but its
// own code are taken.
#pragma once

#include "gpu_ld/cli/request.hpp"

namespace gpu_ld {

// One option of a pragma. A line with two options makes two of these.
struct Pragma {
  nvcc::Match match;   // For --gpu-arch, which is not nvcc's, only the words and the value are set.
  std::string origin;  // This is text such as "#pragma gpu_ld at k.cu:1".

  bool is_gpu_arch() const { return match.option == nullptr; }
  // Whether it is --gpu-arch, -arch, -code or -gencode.
  bool names_architectures() const;
  GivenOption as_given() const { return {.text = join(match.words, " "), .origin = origin}; }
};

// Returns the source's pragmas in their order.
std::vector<Pragma> read_pragmas(const Request& request, const std::string& source);

// Returns the options of all `pragmas` but --gpu-arch.
std::vector<nvcc::Match> nvcc_options_of(const std::vector<Pragma>& pragmas);

// Returns the architectures that the `pragmas` name with --gpu-arch.
Strings gpu_arch_values_of(const std::vector<Pragma>& pragmas);

}  // namespace gpu_ld
