// Finds the toolkit's libraries for a link for Windows through MinGW. Most of them are *import libraries*,
// such as cublas.lib, which hold no code and only name the functions of a DLL. They are in the chosen toolkit
// if that is one for Windows, or else in a copy of one under --gpu-toolkit, CUDA_PATH or LIBRARY_PATH.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// Throws for what no library can mend: a toolkit that is not there, the wrong compiler, --gpu-seal, or
// relocatable device code that we cannot link.
void check_windows_link(const ResolvedInputs& resolved);

// Returns the path of `library`.lib. It throws if that exists only for another word size than that of
// `need.user`, or if the linker would bind the needed symbol to a function with another calling convention.
std::optional<std::string> locate_import_library(const InputReader& reader,
                                                 const std::optional<Toolkit>& toolkit,
                                                 const std::string& library, const ToolkitNeed& need);

// Returns what must go on the line for the library that was `found`. That is the library itself, or its DLL
// if MinGW cannot link the library, or nothing if the line has the library already.
std::optional<Library> fit_for_mingw(const ResolvedInputs& resolved, Library found);

}  // namespace gpu_ld
