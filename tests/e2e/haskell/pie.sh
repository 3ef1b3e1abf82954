#!/bin/bash
# A position-independent program stays one: gpu-ld adds no -no-pie to a line with -pie.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
quiet ghc -v0 -pgml gpu-ld -dynamic -fPIE -pie Main.hs caller.o twice.o -o app
readelf -h app | has 'Type: +DYN'
works app 'answer sm_90'
