// What the check of the output cannot read from the output, and learns from the inputs.
#pragma once

#include "gpu_ld/check/output.hpp"
#include "gpu_ld/device/device_plan.hpp"
#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// The files from which CUDA code could reach the output against the plan. If there are none, a link without
// CUDA needs no check.
Strings cuda_within_reach(const Link& link);

Expectations expectations_of(const Link& link, const DevicePlan& device,
                             std::optional<Message> if_not_offloaded = {});

}  // namespace gpu_ld
