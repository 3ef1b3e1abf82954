// The nvcc that gpu-nvcc stands in for: the one that its caller would have run without us.
#pragma once

#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// That of --gpu-toolkit; else the one that a launcher's line names as `program`; else the first on PATH that
// does not lead back to gpu-ld; else that of the first toolkit anywhere. The command has no arguments yet.
Command find_real_nvcc(const std::string& program, const Options& options, Answers& answers);

}  // namespace gpu_ld
