// The steps that the plans of several products have in common.
#pragma once

#include "gpu_ld/plan/plan.hpp"

namespace gpu_ld {

// Begins a plan with what the `Link` has settled: the output, the libraries and the findings so far. It
// throws if one of those is a refusal, or if an edited line would write over one of its inputs.
Plan begin_plan(const Link& link, HostLine host_line);

// Adds the device links, with their findings, and decides `Plan::may_change`.
void add_device_code(Plan& plan, const Link& link);

// Throws if one of the plan's findings is a refusal, unless the link is lenient.
void enforce_findings(const Plan& plan, const Link& link);

}  // namespace gpu_ld
