#!/bin/bash
# GHC hands a file of unknown suffix to its linker, so a .cu source needs no step of its own.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
cp "$SRC"/{alone.cu,launch.cuh} .
GPU_LD_ARCH=sm_90 quiet ghc -v0 -pgml gpu-ld Main.hs alone.cu -o app
works app 'alone sm_90'
