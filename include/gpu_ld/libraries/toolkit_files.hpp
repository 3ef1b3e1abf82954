// Where the toolkit's libraries are, for a link on Linux.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// The input of the user's that is this library, if any.
const Input* named_library(const Inputs& inputs, std::string_view library);

// The toolkit's file, else the system's, where the driver, cuDNN and NCCL often are. Unless `is_strict`, the
// form that is not preferred will do.
std::optional<std::string> locate_library(const InputReader& reader, const std::optional<Toolkit>& toolkit,
                                          const std::string& library, bool prefers_static, bool is_strict);

// The parts of a static library call each other's private functions, so they must be of one release. This
// gives the one in the same folder as the library that `user` is a member of.
std::optional<std::string> locate_sibling(const Inputs& inputs, const Object* user,
                                          const std::string& library);

// As under nvcc, `-lcublas` needs no -L, and the toolkit's comes before one that another toolkit has left in
// the system's folders. This gives the library to put in the input's place, if there is a better one.
std::optional<Library> supply_from_toolkit(const InputReader& reader, const Toolkit& toolkit,
                                           const Input& input);

}  // namespace gpu_ld
