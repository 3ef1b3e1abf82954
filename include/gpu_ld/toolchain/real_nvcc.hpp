// The nvcc that gpu-nvcc stands in for: the one that its caller would have run without us.
#pragma once

#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// Returns a command, with no arguments yet, for the first of these:
//
//   1. the nvcc of --gpu-toolkit;
//   2. `program`, if it is a path, as when a launcher's line names nvcc;
//   3. the first nvcc on PATH;
//   4. the nvcc of the first toolkit that the search finds.
//
// One that leads back to gpu-ld is passed over.
Command find_real_nvcc(const std::string& program, const Options& options, Answers& answers);

}  // namespace gpu_ld
