#!/bin/bash
# A library that GHC names is loaded though nothing calls it, as without -pgml.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
c_from loud '#include <stdio.h>
__attribute__((constructor)) static void greet(void) { puts("loaded"); }'
gcc -shared loud.o -o libloud.so
echo 'main = return ()' >Quiet.hs
# What GHC 9.10 and later send.
# shellcheck disable=SC2016
script ghc-linker 'sed -i /-Wl,--no-as-needed/d "${1#@}" 2>/dev/null' 'exec gpu-ld "$@"'
quiet ghc -v0 -pgml ./ghc-linker Quiet.hs -L. -lloud -o app
same loaded "$(LD_LIBRARY_PATH=. ./app)"
plan '.additions[].reason' Quiet.o "$(ghc --print-libdir)"/base-*/libHSbase-*[0-9].a | has 'no-as-needed, which GHC omits'
