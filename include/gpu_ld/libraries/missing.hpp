// Why a symbol or a library that looks like the toolkit's is not there. A failed link asks, and so does the
// plan for a shared library, where the linker would let the symbol through.
#pragma once

#include "gpu_ld/libraries/libraries.hpp"

namespace gpu_ld {

// Nothing if we cannot tell.
std::optional<Message> explain_missing_symbol(const ResolvedInputs& resolved,
                                              const std::optional<Toolkit>& toolkit,
                                              const Libraries& libraries, SymbolId symbol);

Message explain_missing_library(const ResolvedInputs& resolved, const std::optional<Toolkit>& toolkit,
                                const Libraries& libraries, const Input& input);

// Whether a link that takes no CUDA code may still fail for a cause that we know: it names a shared library
// with such code, or misses a function that such code may have under another name.
bool may_fail_for_cuda(const ResolvedInputs& resolved);

// For a library that toolkits once had, and many Makefiles still name.
std::optional<Message> explain_retired_library(const Input& input);

}  // namespace gpu_ld
