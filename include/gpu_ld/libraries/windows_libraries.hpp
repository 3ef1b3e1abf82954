// Chooses the libraries of a link for Windows. The toolkit's libraries there are import libraries, which have
// no needs of their own, and the CUDA runtime is chosen like any other of them. Only cudadevrt has device
// code, so it alone must be added to the inputs for another round.
#pragma once

#include "gpu_ld/libraries/libraries.hpp"

namespace gpu_ld {

// Does one round, as `choose_libraries` does for Linux.
Libraries choose_windows_libraries(const ResolvedInputs& resolved, const ToolkitChoice& choice,
                                   Libraries so_far);

}  // namespace gpu_ld
