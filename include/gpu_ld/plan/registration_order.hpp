// Decides whether the constructors that register a linked file's device code move ahead of its other
// constructors; formats/constructors.hpp tells why and how. Registration calls the CUDA runtime, and that
// calls the C library. If the user's code stands in for a part of that library, as an allocator that defines
// malloc does, the user's constructor may have to run first, and so nothing moves.
#pragma once

#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// Returns the changes to make to `output`, which the host linker has made of `link`.
std::vector<Patch> order_constructors(const Link& link, const elf::File& output);

}  // namespace gpu_ld
