// Turns the chosen libraries into the end of the host compiler's command. For a program with the static
// runtime that is, for example:
//
//     -Wl,--push-state,--no-whole-archive,-Bdynamic /cuda/lib/libcudadevrt.a /cuda/lib/libcudart_static.a
//     -Wl,--as-needed -lrt -lpthread -ldl -Wl,--pop-state
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// With `files_to_linker`, each file is passed straight to the linker, and so past any -x that is in force.
Strings library_flags(const ResolvedInputs& resolved, const std::vector<Library>& libraries,
                      bool files_to_linker);

}  // namespace gpu_ld
