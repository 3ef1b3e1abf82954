// The end of the host compiler's command: the libraries, with their folders.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// `files_to_linker` is as for `file_argument`.
Strings library_flags(const ResolvedInputs& resolved, const std::vector<Library>& libraries,
                      bool files_to_linker);

}  // namespace gpu_ld
