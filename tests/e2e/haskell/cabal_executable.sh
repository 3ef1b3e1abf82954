#!/bin/bash
# A cabal program takes its CUDA code from an archive in extra-libraries.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
use_cabal
rdc caller twice
ar rcs libk.a caller.o twice.o
package . app 'executable app' 'main-is: Main.hs' 'build-depends: base' 'ghc-options: -pgml gpu-ld' \
  'extra-libraries: k' "extra-lib-dirs: $PWD"
cabal build --offline
works "$(find dist-newstyle -type f -name app)" 'answer sm_90'
