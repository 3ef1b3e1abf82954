// What becomes of the selected modules: each is covered by a device link that is already there, or by one of
// ours. We make one for the modules of each that is replaced, and one for all the others. With
// code from shared libraries there is only one.
#pragma once

#include "gpu_ld/device/device_link.hpp"
#include "gpu_ld/device/existing_links.hpp"
#include "gpu_ld/device/targets.hpp"
#include "gpu_ld/libraries/libraries.hpp"
#include "gpu_ld/sharing/sharing.hpp"

namespace gpu_ld {

// What the object from `gpu-ld -dlink` says of itself.
struct DeviceLinkRecord {
  std::string digest;
  std::string options;
};

struct DevicePlan {
  std::vector<ExistingLink> existing_links;
  Targets targets;  // Of all the links together.
  std::vector<DeviceLink> links;
  std::vector<Message> warnings;
  bool hides_needs =
      false;  // One of `links` has LTO code, so only running it tells whether it lacks something.
  // Whether an image may lack kernels that nothing in the link launches, though the output exports them, as
  // nvcc's would.
  bool drops_exported_kernels = false;
  std::shared_ptr<const DeviceLinkRecord> record;  // For -dlink. Sections refer to its bytes.
};

DevicePlan plan_device_code(const InputReader& reader, const Selection& selection,
                            const ToolkitChoice& choice, const Libraries& libraries, const Sharing& sharing);

}  // namespace gpu_ld
