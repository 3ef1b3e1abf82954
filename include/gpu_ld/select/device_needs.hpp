// Finds the archive members that only device code needs.
//
// A module that calls another's device function leaves no trace of that in its host symbols, so the host
// linker would never take the other from an archive. nvcc gets round that by linking every CUDA member. We
// read the cubins and follow their needs, so that unused members stay out.
//
// Take `main.o liba.a caller.o libb.a`, where a kernel in caller.o calls twice():
//
//  1. The cubin of caller.o leaves twice() undefined, and no module in the link defines it.
//  2. nvcc gives a device function a host symbol of the same name, so the index of each archive tells which
//     members may have twice(). Only if none of those has it is every member with a module tried, since an
//     instance of a template, or a function from clang, has no host symbol.
//  3. Each of those two searches starts at caller.o, or at its own archive if it is a member, and goes round
//     the line. So the order is libb.a, and then liba.a.
//  4. The first member whose device code really defines twice() is chosen. A host function of that name does
//     not count. LTO code cannot be read, so for such a member the host symbol has to be enough.
//  5. What the chosen member needs on the device is followed in the same way.
//
// LTO code does not show what it needs. For that, we guess the members that are harmless to add, and go by
// `Inputs::missed_by_nvlink` if nvlink then misses a symbol.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct DeviceNeed {
  const Object* member = nullptr;
  std::size_t position = 0;  // This is the index of the member's archive in `Inputs::sequence`.
  std::string reason;        // An example is "caller.o needs twice(int) on the device".
};

// Returns the members that define what the taken modules need on the device, and what those members need in
// turn. A symbol that no member defines is no error here.
std::vector<DeviceNeed> find_device_needs(const ResolvedInputs& resolved, const Demands& so_far);

// Returns the first object whose device code calls cudadevrt, or may do so because it is LTO code. It returns
// null if there is none, or if cudadevrt is taken already. It decompresses the modules.
const Object* user_of_device_runtime(const Resolution& resolution);

}  // namespace gpu_ld
