// Everything that the link will do, as plain data with a reason for each choice. `--explain` prints this very
// value, and `run` carries it out.
#pragma once

#include "gpu_ld/check/output.hpp"
#include "gpu_ld/check/size.hpp"
#include "gpu_ld/device/seal.hpp"
#include "gpu_ld/plan/host_link.hpp"

namespace gpu_ld {

struct Plan {
  LinkKind kind = LinkKind::host_alone;
  std::string output;
  std::vector<Message> warnings;
  DevicePlan device;
  bool may_change = false;  // Its LTO code may turn out to need something that the line has to offer.
  std::vector<Library> libraries;
  std::vector<Addition> additions;
  Job host_link;
  std::optional<Seal> seal;
  std::optional<DeviceCodeSize> size;    // Less the new image. Unset if size is no danger.
  std::optional<Expectations> expected;  // Set if the output is checked. It refers to the `Link`.
  // Set if the constructors of the output may be put in another order. It refers to the `Link` too.
  std::function<std::vector<Patch>(const elf::File& output)> order_constructors;
};

Plan make_plan(const Link& link);

}  // namespace gpu_ld
