// Whether a launch goes to a kernel that another CUDA runtime holds. The static runtime is private to the
// program or library that it is linked into, and knows only that file's kernels. If a program says
// `put<<<1, 1>>>()` for a library's kernel, its own runtime gets the grid and the library's the launch, and
// nothing runs, with no error.
#pragma once

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld {

struct LinkedFile {
  std::string name;
  Bytes bytes;
};

// `files` are the output and then its shared libraries, in the order in which the loader searches them.
// Only launches into or out of the output are judged.
std::vector<Message> check_runtimes(std::span<const LinkedFile> files);

}  // namespace gpu_ld
