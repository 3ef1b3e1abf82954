// Tells a stub about device code that is shared between files: what its image takes from shared libraries,
// and what it offers to the files that are linked against it. sharing/sharing.hpp explains the subject.
#pragma once

#include "gpu_ld/device/device_link.hpp"
#include "gpu_ld/sharing/sharing.hpp"

namespace gpu_ld {

// `own` are those of the link's modules that will be in the output. It throws if the link takes code from a
// shared library but cannot have our stub.
void add_sharing_to_stub(DeviceLink& link, const Inputs& inputs, const Modules& own, const Sharing& sharing,
                         Joinable joinable);

}  // namespace gpu_ld
