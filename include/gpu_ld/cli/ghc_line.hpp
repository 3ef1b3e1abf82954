// What GHC leaves out of a link when it is given -pgml is put back only on a line that links Haskell. GHC
// calls every library of its own libHS..., but so may anybody, so the name only makes a file worth opening.
#pragma once

#include "gpu_ld/cli/link_line.hpp"

namespace gpu_ld {

// In ascending order.
enum class Haskell { none, packages, runtime };

// The most that one of the line's libraries is. GHC gives the folder of each with -L.
Haskell find_haskell(const LinkLine& link);

}  // namespace gpu_ld
