// GHC leaves two options out of a link when it is given -pgml, which is how gpu-ld becomes its linker. Both
// are put back here. A command that gcc's -wrapper hands us has lost neither.
#pragma once

#include "gpu_ld/cli/request.hpp"

namespace gpu_ld {

// Puts -Wl,--no-as-needed at the start of the arguments if GHC has left it out, and returns whether it did
// so. The caller must then read the linker's words again, because the option changes how the inputs are
// linked.
bool restore_no_as_needed(Request& request);

// Returns -no-pie, for the end of the line, if GHC has left it out, and the reasons for both options. Even a
// link without CUDA gets these.
std::vector<Addition> additions_for_ghc(const Request& request);

}  // namespace gpu_ld
