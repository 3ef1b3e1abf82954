// Tells the language of an input as gcc does: by the -x in force, or else by the file's suffix.
#pragma once

#include <string_view>

namespace gpu_ld {

enum class Language {
  none,  // The input is no source, and goes straight to the linker.
  c,
  cxx,
  fortran,
  assembler,
  cuda,
  header,
  other,  // The host compiler compiles the input, in a language that is not listed here.
};

// `explicit_language` is the value of the -x in force, or empty if there is none.
Language language_of(std::string_view file, std::string_view explicit_language);

// Whether `file` ends in .cu.c. Such a file is a CUDA source that is named like C, for build tools that hand
// only .c files to a compiler.
bool is_cuda_named_as_c(std::string_view file);

}  // namespace gpu_ld
