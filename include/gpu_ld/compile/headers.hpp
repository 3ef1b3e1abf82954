// Gives the toolkit's headers to sources that are not CUDA, such as C that calls cudaMalloc. They are system
// headers, so they come after the user's own -I and before /usr/include, and cause no warnings.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/cli/request.hpp"

namespace gpu_ld {

// Adds the flags for those headers if the request compiles such a source, and has --gpu-headers, `-wrapper
// gpu-ld` or options of nvcc's.
Request with_toolkit_headers(Request request, Answers& answers);

}  // namespace gpu_ld
