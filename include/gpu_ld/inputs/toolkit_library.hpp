// Tells which of NVIDIA's libraries a file is. Later stages treat those differently from the user's, so a
// library of the user's must not pass for one merely because it is called libcufft_static.a.
#pragma once

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

// Returns "cufft" for a static or shared library that has cuFFT's file name or soname, and that also defines
// one of cuFFT's functions.
std::optional<std::string> toolkit_library_in(const std::string& path, Bytes bytes);

}  // namespace gpu_ld
