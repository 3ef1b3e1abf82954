// Explains why a symbol or a library that looks like the toolkit's is not there. The report of a failed link
// asks that. So does the plan for a shared library, in which the linker would leave the symbol undefined
// without a word.
#pragma once

#include "gpu_ld/libraries/libraries.hpp"

namespace gpu_ld {

// Returns nothing if we cannot tell why `symbol` is undefined.
std::optional<Message> explain_missing_symbol(const ResolvedInputs& resolved,
                                              const std::optional<Toolkit>& toolkit,
                                              const Libraries& libraries, SymbolId symbol);

// `input` is a toolkit library that the line names with -l, and that was not found.
Message explain_missing_library(const ResolvedInputs& resolved, const std::optional<Toolkit>& toolkit,
                                const Libraries& libraries, const Input& input);

// Whether a link that takes no CUDA code may still fail for a cause that we know. That is so if it names a
// shared library with CUDA code, or misses a function that CUDA code may define under another name.
bool may_fail_for_cuda(const ResolvedInputs& resolved);

// Returns a message if `input` is a library that toolkits once had, and that many Makefiles still name.
std::optional<Message> explain_retired_library(const Input& input);

}  // namespace gpu_ld
