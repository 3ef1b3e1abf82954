// The plan of a program or a DLL for Windows. Files share no device code there, and need no run path. But
// nvcc's objects call parts of MSVC's runtime, which MinGW lacks.
#pragma once

#include "gpu_ld/plan/plan.hpp"

namespace gpu_ld {

Plan plan_for_windows(const Link& link);

}  // namespace gpu_ld
