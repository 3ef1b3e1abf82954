// Whether a linked file's registration moves ahead of its other constructors; formats/constructors.hpp tells
// why and how. Registration calls the CUDA runtime, and that calls the C library. If the user's code stands
// in for a part of that, as an allocator does, its constructor may have to run first, and so nothing moves.
#pragma once

#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// The changes to make to `output`, which the host linker has made of `link`.
std::vector<Patch> order_constructors(const Link& link, const elf::File& output);

}  // namespace gpu_ld
