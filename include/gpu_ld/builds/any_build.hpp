// `gpu-ld --gpu-run make` runs a build of any kind so that it uses gpu-ld, with no change to its files. An
// overlay (toolchain/overlay.hpp) goes first on PATH, and into the variables that builds read, such as CC and
// CUDA_HOME.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

// Changes the environment of this process, for the build to inherit, and returns the build's command. Returns
// nothing if its program cannot be found.
std::optional<Command> prepare_build(const Strings& command, const Options& options, Answers& answers);

}  // namespace gpu_ld
