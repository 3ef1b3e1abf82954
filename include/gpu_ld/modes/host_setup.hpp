// The line names the host compiler, but what the line means also depends on that compiler: whether an unknown
// option is nvcc's, and what a backslash does in a response file. The steps here settle both.
#pragma once

#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

// Parses the call. The host compiler is asked what it is only if the line seems to have nvcc's options.
Request read_request(const Call& call, Escaping escaping = Escaping::always);

// Finds the host compiler. It corrects `request.options.host` if that names gpu-ld, or should name GHC's
// compiler.
Host choose_host(Request& request);

// Returns the request as the host compiler would read the line, which is nearly always the same request.
// What `choose_host` and `begin_as_gpu_nvcc` have put into it stays.
Request as_host_reads_it(Request request, const Call& call, Workspace& workspace, Answers& answers);

}  // namespace gpu_ld
