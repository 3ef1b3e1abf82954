// How a call of gpu-ld ends. The stages return an `Ending` and do not act on it, so that their destructors
// have removed the temporary files before gpu-ld exits or is replaced by another program.
#pragma once

#include <variant>

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

// An ending is an exit status, or a command that takes our place, or a compiler that has finished. In the
// last case we print its messages, and end with its status or its signal.
using Ending = std::variant<int, Command, Finished>;

// Acts on the ending, and returns the status for `main`. It does not return after a command or a signal.
int end_with(const Ending& ending);

// Prints an error that ends gpu-ld, and returns the status for `main`.
int end_with_error(const Message& message);

// Returns the status that the ending comes to, for a caller that has more to do. A command is run as a child.
int status_after(const Ending& ending);

}  // namespace gpu_ld
