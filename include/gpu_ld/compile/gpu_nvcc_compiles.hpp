// Plans the compiles of gpu-nvcc. The underlying nvcc gets the options as they were typed, with nothing added
// but those of the sources' pragmas.
#pragma once

#include "gpu_ld/compile/compile.hpp"

namespace gpu_ld {

// Plans one `nvcc -c` for each source of a link that gpu-ld does.
CompilePlan plan_gpu_nvcc_compiles(const Context& context);

// Plans the one step of a line that is left to nvcc as a whole.
CompilePlan plan_for_nvcc_alone(const Request& request, Answers& answers);

// Whether a compiler cache such as ccache has called us to preprocess a CUDA source. It needs text that
// covers all of nvcc's passes; see ingredients.hpp. Any other caller gets from -E just what nvcc prints.
bool preprocesses_for_cache(const Request& request);

// Runs `nvcc` for such a call, and ends its text with a digest of the ingredients.
Finished preprocess_for_cache(const Request& request, const Command& nvcc, Workspace& workspace,
                              Answers& answers);

}  // namespace gpu_ld
