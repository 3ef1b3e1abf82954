#!/bin/bash
# CUDA code comes from an archive named by -l, and a member that nothing needs stays out.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice rival
ar rcs libk.a caller.o twice.o rival.o
quiet ghc -v0 -pgml gpu-ld Main.hs -L. -lk -o app
works app 'answer sm_90'
lacks rival <seen
