// Tells whether device code runs on a given GPU. `--gpu-inspect` reports that, and a link asks it about
// whole-program code. It is not one of the checks in output.hpp.
//
// The driver takes machine code if there is any for the GPU, and otherwise compiles PTX. An image holds only
// machine code, so if none of that fits, the driver links the modules again as it loads them. A program that
// was built with `-arch=sm_90`, whose modules have sm_90 and compute_90, therefore runs as it is on sm_90,
// from PTX on sm_120, and never on sm_80.
#pragma once

#include "gpu_ld/formats/cuda_object.hpp"

namespace gpu_ld {

// These go from best to worst.
enum class Runs {
  as_it_is,       // All of the code is there as machine code for the GPU.
  once_relinked,  // An image has no machine code for the GPU, but the modules have, and the driver links
                  // them.
  from_ptx,       // The driver has to compile some of the code.
  never,
};

// Whether the GPU can load `code`, as it is or from PTX.
bool runs_on(const fatbin::Fatbin& code, Architecture gpu);

// Returns the worst case among all the device code of a file. `awaits_link` is true for an object that is yet
// to go through a device link, which makes machine code of its LTO code.
Runs how_it_runs(const cuda::Content& cuda, Architecture gpu, bool awaits_link);

}  // namespace gpu_ld
