#!/bin/bash
# A Haskell program without CUDA gets nothing of it, and needs no toolkit.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
echo 'main = putStrLn "plain"' >Plain.hs
ghc -v0 -c Plain.hs
# From 9.4 on, GHC leaves out -no-pie under any -pgml. An -optl would be recorded in the program.
printf '%s\n' '#!/bin/sh' 'exec gcc -no-pie "$@"' >reference
chmod +x reference
ghc -v0 -pgml ./reference Plain.o -o by_gcc
GPU_LD_TOOLKIT=$PWD/nowhere quiet ghc -v0 -pgml gpu-ld Plain.o -o app
same plain "$(./app)"
cmp by_gcc app
