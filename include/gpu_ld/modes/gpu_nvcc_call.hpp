// The first step of a call as gpu-nvcc, which decides whether gpu-ld or the underlying nvcc does the work.
//
// Beyond this step, gpu-nvcc shows in only three places: cli/gpu_nvcc.hpp reads its line, cli/link_rules.hpp
// lists how its links differ from gcc's, and compile/gpu_nvcc_compiles.hpp compiles its sources.
#pragma once

#include "gpu_ld/modes/ending.hpp"
#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

// Sets `request.underlying_nvcc`. Returns an ending if the whole line is left to that nvcc, and nothing if
// gpu-ld does the link.
std::optional<Ending> begin_as_gpu_nvcc(const Call& call, Request& request, Workspace& workspace,
                                        Answers& answers);

}  // namespace gpu_ld
