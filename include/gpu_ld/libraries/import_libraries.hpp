// Where the toolkit's libraries are, for a link for Windows through MinGW: in the chosen toolkit if that is
// one for Windows, or in a copy of one under --gpu-toolkit, CUDA_PATH or LIBRARY_PATH.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// Throws for what no library can mend: the wrong compiler, or a toolkit that is not there.
void check_windows_link(const ResolvedInputs& resolved);

// Throws if the linker would bind the need to it wrongly.
std::optional<std::string> locate_import_library(const InputReader& reader,
                                                 const std::optional<Toolkit>& toolkit,
                                                 const std::string& library, const Need& need);

// What must go on the line for `found`: itself, its DLL, or nothing if the line has it already.
std::optional<Library> fit_for_mingw(const ResolvedInputs& resolved, Library found);

}  // namespace gpu_ld
