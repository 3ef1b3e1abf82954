#!/bin/bash
# Libraries that GHC links share one runtime, so one can use the other's device variable, in ghci too.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc audit tally
kernels_module .
main_module .
echo 'module Tally where' >Tally.hs
ghc=(ghc -v0 -pgml gpu-ld -dynamic -fPIC -L.)
quiet "${ghc[@]}" -shared Tally.hs tally.o -o libtally.so
quiet "${ghc[@]}" -shared Kernels.hs audit.o -ltally -o libaudit.so
for library in libtally.so libaudit.so; do needed $library | has '^libcudart.so'; done

cp "$SRC/Main.hs" .
quiet "${ghc[@]}" Main.hs -laudit -ltally -o app
works app 'audit sm_90' 'set sm_90'
same 1 "$(grep -c '^image' seen)"

registered "$BASH" -c 'exec ghc -e main Main.hs -L. -laudit' | has '^kernel audit sm_90$' '^(ok|got -[0-9]+)$'
