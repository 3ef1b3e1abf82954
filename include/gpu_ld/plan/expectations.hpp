// Gathers from the inputs what the check of the output (check/output.hpp) cannot read from the output itself.
// The check may see that a kernel has no code, for example, but only the inputs tell whether anything
// launches that kernel.
#pragma once

#include "gpu_ld/check/output.hpp"
#include "gpu_ld/device/device_plan.hpp"
#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// Returns the archives and linker scripts from which the linker could take CUDA code that the plan did not
// foresee. If there are none, a link without CUDA needs no check.
Strings cuda_within_reach(const Link& link);

// The result refers to `link`, which must outlive it. `if_not_offloaded` is `GccOffload::if_absent`.
Expectations expectations_of(const Link& link, const DevicePlan& device,
                             std::optional<Message> if_not_offloaded = {});

}  // namespace gpu_ld
