#!/bin/bash
# ghc -threaded links quietly.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
quiet ghc -v0 -pgml gpu-ld -threaded Main.hs caller.o twice.o -o app
works app 'answer sm_90'
./app +RTS --info | has '"rts_thr"'
