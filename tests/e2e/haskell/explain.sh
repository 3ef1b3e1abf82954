#!/bin/bash
# -optl--explain prints the plan, links nothing, and leaves GHC's probe of the linker alone.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
ghc -v0 -pgml gpu-ld -optl--explain Main.hs caller.o twice.o -o app >plan 2>&1
has 'caller\.o' 'twice\.o' sm_90 'nvcc.* -dlink' <plan
lacks 'linker information' <plan
[ ! -e app ] || fail "--explain linked"
