// Finds the files of the toolkit's libraries, for a link for Linux. In these functions, `library` is a name
// such as "cublas", which stands for both libcublas.so and libcublas_static.a.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// Returns the user's input that is this library, or null if the line does not name it or it was not found.
const Input* named_library(const Inputs& inputs, std::string_view library);

// Which forms of a library will do, and which of them is tried first.
enum class LibraryForm { static_only, static_first, shared_first, shared_only };

// Returns the library's file in the toolkit. The driver's libraries, cuDNN and NCCL are often in the system's
// folders instead, so for those it looks there next.
std::optional<std::string> locate_library(const InputReader& reader, const std::optional<Toolkit>& toolkit,
                                          const std::string& library, LibraryForm form);

// If `user` is a member of a static toolkit library, this returns the static `library` in the same folder.
// Those libraries call each other's private functions, so they must be of one release.
std::optional<std::string> locate_sibling(const Inputs& inputs, const Object* user,
                                          const std::string& library);

// Returns the toolkit's file for the -l option `input`, if the linker would find none or the wrong one. As
// under nvcc, `-lcublas` needs no -L, and the toolkit's file comes before one that another toolkit has left
// in the system's folders.
std::optional<Library> supply_from_toolkit(const InputReader& reader, const Toolkit& toolkit,
                                           const Input& input);

}  // namespace gpu_ld
