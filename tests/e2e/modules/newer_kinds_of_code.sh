#!/bin/bash
# Concatenated entries, Tile code, and LTO code that only a newer minor version links.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_WHEELS
PATH=$PATH:$TEST_CUDA_WHEELS/bin
use_toolkit "$TEST_CUDA_WHEELS"
main_o
for name in caller twice; do cu "$name" -dc -concat -lineinfo -gencode=arch=compute_90,code=sm_90 -arch=sm_80; done
ar rcs libtwice.a twice.o
quiet gpu-ld main.o caller.o libtwice.a -o app
works app 'answer sm_80 sm_90'
gpu-ld --gpu-inspect --gpu-arch=sm_90 app | has 'kernels: answer' 'The image has every kernel'

cu alone -dc -gencode=arch=compute_90,code=lto_90
same "$CUDA_VERSION" "$(plan .toolkit.version main.o alone.o)"
quiet gpu-ld main.o alone.o -o app
works app 'alone sm_90'

cat >tile.cu <<'EOF'
#include <cuda_tile.h>
extern __device__ int twice(int);
__tile_global__ void half(int* p) { *p = 21; }
extern "C" __global__ void whole(int* p) { *p = twice(*p); }
extern "C" int run() {
  int *p, result = 0;
  cudaMalloc(&p, 4), half<<<1, 1>>>(p), whole<<<1, 1>>>(p);
  const int error = cudaMemcpy(&result, p, 4, cudaMemcpyDeviceToHost);
  return error != 0 ? -error : result;
}
EOF
cu tile -dc -enable-tile -std=c++20 -arch=sm_90
quiet gpu-ld -arch=sm_90 -enable-tile main.o tile.o twice.o -o app
works app 'whole sm_90' '_Z4halfPi sm_90'
gpu-ld --gpu-inspect app | has tile_90
