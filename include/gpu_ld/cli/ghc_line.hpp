// Finds out whether a line links Haskell, because only such a line gets back the options that GHC leaves out
// (see ghc_omissions.hpp). GHC calls each of its libraries libHS..., but anybody may use such a name. So the
// name only makes a file worth opening, and the file's symbols decide.
#pragma once

#include "gpu_ld/cli/link_line.hpp"

namespace gpu_ld {

enum class Haskell {
  none,
  packages,  // The line has libraries that GHC compiled, but not GHC's runtime.
  runtime,   // The line has GHC's runtime.
};

// Libraries are sought only in the line's -L folders, since GHC gives the folder of each of its own.
Haskell find_haskell(const LinkLine& link);

}  // namespace gpu_ld
