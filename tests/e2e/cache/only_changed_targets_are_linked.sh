#!/bin/bash
# After an edit, a target whose code is as it was comes from the earlier link, with its warnings and with the
# modules that nvlink added. The output is that of a whole link.
. "$(dirname "$0")/../lib.sh"

cat >k.cu <<'END'
#include "launch.cuh"
__global__ void child(int* o) { *o = 42; }
extern "C" __global__ void answer(int* o) {
#if __CUDA_ARCH__ == 800
  *o = OLD;
#elif __CUDA_ARCH__ == 860
  *o = 0;
#else
  if (NEW) child<<<1, 1>>>(o);
#endif
}
extern "C" int run() { return LAUNCH(answer); }
END
main_o
# relinks COUNT FLAG...
relinks() {
  # shellcheck disable=SC2046
  cu k -dc $(sass 80 86) -gencode=arch=compute_90,code=\[sm_90,compute_90\] "${@:2}"
  same "$1" "$(plan '[.commands[] | select(.argv | index("-dlink")) | select(.cached | not)] | length' main.o k.o)"
  same "$1" "$(device_links gpu-ld main.o k.o -o app)"
  gpu-ld --gpu-cache=off main.o k.o -o uncached
  cmp app uncached
}
relinks 3 -DOLD=1 -DNEW=0
relinks 1 -DOLD=1 -DNEW=1
relinks 1 -DOLD=2 -DNEW=1
works app 'answer sm_80 sm_86 sm_90'
relinks 0 -DOLD=2 -DNEW=0

same 0 "$(device_links gpu-ld --gpu-arch=sm_86 main.o k.o -o app)"
# The code is in the entries, and goes with them.
rm "$GPU_LD_CACHE"/v1/links/*
same 3 "$(device_links gpu-ld main.o k.o -o app)"
