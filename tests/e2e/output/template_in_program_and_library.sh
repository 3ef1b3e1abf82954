#!/bin/bash
# CUDA 12 exports a kernel template's instance, so a library would launch the program's, which another runtime holds.
# So the program does not export it.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_12
use_toolkit "$TEST_CUDA_12"
export CUDA_HOME=$CUDA
for name in run run_second; do
  printf '%s\n' '#include "launch.cuh"' 'template <class T> __global__ void fill(T* out) { *out = 42; }' \
    "extern \"C\" int $name() { return LAUNCH(fill<int>); }" >$name.cu
  rdc $name
done
main_o -DBOTH
by_nvcc() { "$NVCC" -shared -arch=sm_90 -Xcompiler -fPIC run_second.o -o libk.so "$@"; }
for library in 'by_nvcc -O0' 'by_nvcc -Xlinker -Bsymbolic' 'gpu-ld -shared run_second.o -o libk.so'; do
  $library
  quiet gpu-ld main.o run.o -L. -lk -o app
  nm -D --defined-only app | lacks _Z4fill
  works app '_Z4fillIiEvPT_ sm_90'
done

# The same holds for a kernel that is no template, if its object is in both.
rdc exported
gpu-ld -shared exported.o -o libk.so
main_o -Drun=run_second
quiet gpu-ld main.o exported.o -Wl,--no-as-needed -L. -lk -o app
nm -D --defined-only app | lacks ' from_cuda$'

# Whoever else links such a program is told.
main_o -DBOTH
by_nvcc -O0
"$NVCC" -arch=sm_90 main.o run.o -L. -lk -L"$CUDA_LIB" -o by-nvcc
refused gpu-ld --gpu-inspect by-nvcc
says 'both export void fill<int>(int*)' 'would be lost' 'libk.so with -Wl,-Bsymbolic'
