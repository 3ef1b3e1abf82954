#!/bin/bash
# ghc -dynamic links against shared Haskell libraries, with or without the -no-pie that -pgmc takes
# away.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
quiet ghc -v0 -pgml gpu-ld -dynamic Main.hs caller.o twice.o -o app
needed app | has '^libHSbase'
works app 'answer sm_90'

quiet ghc -v0 -pgml gpu-ld -pgmc gcc -dynamic -threaded Main.hs caller.o twice.o -o threaded
needed threaded | has '^libHSrts.*_thr'
works threaded 'answer sm_90'
