#!/bin/bash
# ghci loads a library that gpu-ld linked.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
gpu-ld -shared caller.o twice.o -o libk.so
ghc_registers -e main Main.hs -L. -lk
has '^(ok|got -[0-9]+)$' <seen
