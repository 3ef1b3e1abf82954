// Thrust and CUB choose their kernels by the virtual architecture of the image, which nvlink sets to the
// lowest among the modules. If sort.o was compiled from compute_90 and util.o from compute_75, the host code
// of sort.o therefore asks for the kernels that suit compute_75, which it may never have had.
#pragma once

#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

// Returns a warning about the first module to which that can happen.
std::optional<Message> check_thrust(const Modules& modules, const Architectures& targets);

}  // namespace gpu_ld
