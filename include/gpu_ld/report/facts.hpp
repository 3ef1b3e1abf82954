// `--gpu-print`: one fact about the chosen toolkit or this machine's GPUs, for a build script.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/cli/options.hpp"

namespace gpu_ld {

// Returns the fact as one line. A fact that this machine lacks is an error, so that no script goes on with an
// empty word.
std::string fact_for(const Options& options, Answers& answers);

}  // namespace gpu_ld
