// The structures in CUDA's headers differ between major versions, so C code must get the runtime whose
// headers it was compiled with. Unlike CUDA code, its object does not tell which those were. So if we
// supplied the headers, we record their version after the compile, in the section `cuda::headers_section`. An
// object that has not used them stays as gcc made it.
#pragma once

#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

// Whether the request compiles C or C++ to objects or assembly, with the toolkit's headers.
bool records_headers(const Request& request);

// Runs the host compiler's `command` for such a request, and then adds the record to what it has written.
Finished compile_and_record_headers(const Context& context, const Command& command);

}  // namespace gpu_ld
