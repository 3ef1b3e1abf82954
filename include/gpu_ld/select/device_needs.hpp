// A module that calls another's device function leaves no trace of that in its host symbols, so the host
// linker would never take the other from an archive. In `main.o caller.o libk.a`, where a kernel in caller.o
// calls twice() in libk.a(twice.o), only caller.o's cubin says so. nvcc gets round that by linking every CUDA
// member; we read the cubins and follow their needs, so that unused members stay out.
#pragma once

#include <functional>

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct DeviceNeed {
  const Object* member = nullptr;
  std::size_t position = 0;  // Of its archive in `Inputs::sequence`.
  std::string reason;
};

// The members that define what the taken modules need on the device, and what those members need in turn.
// LTO code hides its needs, so for that we go by `Inputs::missed_by_nvlink`.
std::vector<DeviceNeed> find_device_needs(const ResolvedInputs& resolved, const Demands& so_far);

// The first object whose device code calls cudadevrt, unless that is taken already. It decompresses the
// modules.
const Object* user_of_device_runtime(const Resolution& resolution);

}  // namespace gpu_ld
