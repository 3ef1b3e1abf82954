// Which of NVIDIA's libraries a file is. We expect less of those and do more for them, so a library of the
// user's must not pass for one merely because it is called libcufft_static.a.
#pragma once

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

// "cufft" for a static or shared library that has the name of cuFFT's, or that soname, and defines its
// functions.
std::optional<std::string> toolkit_library_in(const std::string& path, Bytes bytes);

}  // namespace gpu_ld
