#!/bin/bash
# Threads would change the code where LTO is partial: beside a module of machine code, or with cudadevrt.

. "$(dirname "$0")/../lib.sh"

cu caller -dc -gencode=arch=compute_90,code=lto_90
rdc twice
main_o
quiet gpu-ld main.o caller.o twice.o -o app
strings app | lacks split-compile
works app 'answer sm_90'

printf '%s\n' '#include "launch.cuh"' '__global__ void child(int* out) { *out = 42; }' \
  'extern "C" __global__ void parent(int* out) { child<<<1, 1>>>(out); }' \
  'extern "C" int run() { return LAUNCH(parent); }' >nested.cu
for runs in 2 1; do
  echo "__device__ int edit_$runs;" >>nested.cu
  gpu-ld --gpu-arch=lto_90 -I"$SRC" -frandom-seed=1 -c nested.cu
  gpu-ld --gpu-verbose main.o nested.o -o app 2>log
  same $runs "$(grep -c 'run .* -dlink' log)"
  strings app | lacks split-compile
done
works app 'parent sm_90'
