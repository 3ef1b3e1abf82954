#!/bin/bash
# GHC fails when the device link does, and shows gpu-ld's message.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller
refused ghc -v0 -pgml gpu-ld Main.hs caller.o -o app
has 'gpu-ld: ' 'twice\(int\)' <stderr
