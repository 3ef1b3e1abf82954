// Compiles under gpu-nvcc. The real nvcc gets the line as it is, with nothing added but the sources' pragmas.
#pragma once

#include "gpu_ld/compile/compile.hpp"

namespace gpu_ld {

// The sources of a link, each with -c.
CompilePlan plan_gpu_nvcc_compiles(const Context& context);

// A line that is all nvcc's, as one step.
CompilePlan plan_for_nvcc_alone(const Request& request, Answers& answers);

// Whether that line is a compiler cache's question, whose answer must cover all passes; see ingredients.hpp.
// Anyone else gets from -E just what nvcc prints.
bool preprocesses_for_cache(const Request& request);

// Runs `nvcc` for such a line, and adds to its text.
Finished preprocess_for_cache(const Request& request, const Command& nvcc, Workspace& workspace,
                              Answers& answers);

}  // namespace gpu_ld
