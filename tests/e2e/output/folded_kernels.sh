#!/bin/bash
# Under CUDA 12 the host functions of two kernels are alike, and --icf=all would give them one address. Each
# linker gets --icf=safe instead. Folding that gpu-ld cannot see on the line shows in the output.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
need_folder TEST_CUDA_12
use_toolkit "$TEST_CUDA_12"
cat >pair.cu <<'END'
#include "launch.cuh"
__global__ void one(int* out) { *out = 1; }
__global__ void two(int* out) { *out = 2; }
static __global__ void four(int* out) { *out = 4; }
static __global__ void five(int* out) { *out = 5; }
template <int value> __global__ void fill(int* out) { *out = value; }
extern "C" int run() {
  void* volatile all[] = {(void*)one, (void*)two, (void*)four, (void*)five, (void*)fill<10>, (void*)fill<20>};
  for (int i = 0; i < 6; ++i) for (int j = 0; j < i; ++j) if (all[i] == all[j]) return 1000;
  return LAUNCH(one) + LAUNCH(two) + LAUNCH(four) + LAUNCH(five) + LAUNCH(fill<10>) + LAUNCH(fill<20>);
}
END
main_o
export CUDA_HOME=$CUDA
for kind in -dc -c; do
  cu pair $kind -arch=sm_90 -O2 -Xcompiler -ffunction-sections
  for linker in gold lld mold; do
    quiet gpu-ld -fuse-ld=$linker -Wl,--icf=all main.o pair.o -o app
    works app '_Z3onePi sm_90' '_Z3twoPi sm_90'
  done
done
quiet gpu-ld -fuse-ld=gold -no-pie -Wl,--icf,all main.o pair.o -o app
works app '_Z3onePi sm_90'

script folding "exec gcc \"\$@\" -fuse-ld=lld -Wl,--icf=all"
refused gpu-ld --gpu-host=./folding main.o pair.o -o app
says 'one host address' --icf=safe
warns gpu-ld --gpu-lenient --gpu-host=./folding main.o pair.o -o folded
same 'got 1000' "$(exits_with 1 ./folded)"
refused gpu-ld --gpu-inspect folded >/dev/null
says 'one host address'
