#!/bin/bash
# gpu-ld holds the stub's object for its own machine. For another, the host compiler compiles the stub's source,
# and the cache keeps the result.
. "$(dirname "$0")/../lib.sh"

. "$TOOLS/toolkits.sh"

need aarch64-linux-gnu-gcc
[ "$HOSTTYPE" = x86_64 ] || skip 'the cross compiler is for x86-64 machines'

# compiles_of_stub ARGUMENT...: links ./app, and prints how often the stub was compiled for that.
compiles_of_stub() {
  gpu-ld --gpu-verbose "$@" -o app 2>log
  awk '/ -c .*stub[.]c/ { ++count } END { print count + 0 }' log
}

rdc caller twice
main_o
same 0 "$(compiles_of_stub main.o caller.o twice.o)"
works app 'answer sm_90'

cross_toolkit
for name in caller twice nested; do cross_rdc $name; done
aarch64-linux-gnu-gcc -c "$SRC/main.c"
same 1 "$(compiles_of_stub main.o caller.o twice.o)"
registers app 'answer sm_90'
same 0 "$(compiles_of_stub main.o nested.o)"
registers app 'parent sm_90' 'child sm_90'
