// `--gpu-run COMMAND`: a build of any kind, with an overlay on PATH and in the variables that builds read.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

// Sets our own variables for the build to inherit. Nothing if there is no such command.
std::optional<Command> prepare_build(const Strings& command, const Options& options, Answers& answers);

}  // namespace gpu_ld
