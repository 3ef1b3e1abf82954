#!/bin/bash
# LTO code hides its needs, yet a link of it runs nvlink once where it can, and gives nvcc's machine code.
. "$(dirname "$0")/../lib.sh"

. "$HERE/harmless.bash"

lto caller twice second alone state crowded hungry
main_o
once() { same 1 "$(device_links gpu-ld --gpu-cache=off main.o "$@" -o app)"; }

ar rcs libk.a twice.o second.o
once caller.o libk.a
works app 'answer sm_90'
same answer "$(kernels)"

gpu-ld -shared state.o -o libstate.so
once alone.o libk.a -L. -lstate
works app 'alone sm_90'

# Two device links stay, though each has LTO code that might call into the other.
main_o -DBOTH
nvcc_with_lto -dlink alone.o -o one.o
nvcc_with_lto -dlink second.o twice.o -o two.o
same 0 "$(device_links gpu-ld --gpu-cache=off main.o alone.o one.o second.o twice.o two.o -o app)"
works app 'alone sm_90' 'second sm_90'

# A member with a kernel is taken only when nvlink has missed it. A later link remembers that.
echo '__device__ int scaled(int x) { return x; } __global__ void unused() {}' >mixed.cu
printf '%s\n' '#include "launch.cuh"' '__device__ int scaled(int);' 'extern "C" __global__ void user(int* out) { *out = scaled(42); }' \
  'extern "C" int run() { return LAUNCH(user); }' >user.cu
lto user mixed
main_o
ar rcs libmixed.a mixed.o
same 2 "$(device_links gpu-ld main.o user.o libmixed.a -o app 2>stderr)"
same '' "$(cat stderr)"
same 0 "$(device_links gpu-ld main.o user.o libmixed.a -o app)"
works app 'user sm_90'
same 'user.o libmixed.a(mixed.o)' "$(modules --gpu-cache=off main.o user.o libmixed.a)"

nvcc_with_lto main.o crowded.o hungry.o -o theirs
gpu-nvcc -dlto -arch=sm_90 main.o crowded.o hungry.o -o ours
same_code theirs ours
