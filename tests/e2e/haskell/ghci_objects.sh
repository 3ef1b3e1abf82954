#!/bin/bash
# ghci loads CUDA objects, which it links into a temporary library through -pgml.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
ghc_registers -e main Main.hs caller.o twice.o
has '^(ok|got -[0-9]+)$' <seen
