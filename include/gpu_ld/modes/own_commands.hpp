// What gpu-ld does besides compiling and linking: --gpu-run, --gpu-inspect, the doctor, the cache's commands,
// facts for scripts, help and the version.
#pragma once

#include "gpu_ld/modes/ending.hpp"
#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

// Carries out the command that the request names. Returns nothing if it names none.
std::optional<Ending> run_own_command(const Call& call, const Request& request, Workspace& workspace,
                                      Answers& answers);

// Answers gcc's --version with the host compiler's text, followed by ours. Returns the host compiler's
// status.
int print_both_versions(const Context& context);

}  // namespace gpu_ld
