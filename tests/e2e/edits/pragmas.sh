#!/bin/bash
# A source's own options: how they are read, and what wins over what.

. "$(dirname "$0")/../lib.sh"

lambda='template <class F> __global__ void each(F f) { f(); } void go(int* p) { each<<<1, 1>>>([=] __device__ { *p = 1; }); }'
printf '\xef\xbb\xbf/* A licence. */\r\n#include <cstdio>\r\n#  pragma gpu_ld --extended-lambda \\\r\n --gpu-arch=sm_80 // why\r\n%s\r\n' "$lambda" >k.cu
echo '#include "k.cu"' >k.cu.c
quiet gpu-cc -Wall -Werror -c k.cu.c
gpu-ld --gpu-inspect k.cu.o | has 'code: *sm_80'
NVCC_APPEND_FLAGS=-arch=sm_86 quiet gpu-nvcc -Xcompiler -Wall -c k.cu
gpu-ld --gpu-inspect k.o | has 'code: *sm_80'

command_for() { plan '.commands[0].argv | join(" ")' "$@"; }
GPU_LD_ARCH=sm_86 CUDAARCHS=89 command_for -c k.cu | has sm_80
for line in --gpu-arch=sm_90 -arch=sm_90 '-wrapper gpu-ld,-arch=sm_90'; do
  read -ra words <<<"$line"
  command_for "${words[@]}" -c k.cu >seen
  has sm_90 --extended-lambda <seen
  lacks sm_80 <seen
done
gpu-nvcc --explain -arch=sm_90 -c k.cu | lacks sm_80

printf '%s\n' '#pragma gpu_ld --fmad=true -maxrregcount=32' '__global__ void k() {}' >fused.cu
command_for -ffp-contract=off -c fused.cu | lacks 'fmad=true'
NVCC_APPEND_FLAGS=-maxrregcount=64 quiet gpu-cc -c fused.cu

# Each source has its own.
same '[true,false]' "$(plan '[.commands[].argv | any(. == "--extended-lambda")]' -c k.cu fused.cu)"
refused gpu-nvcc -c k.cu fused.cu
says 'fused.cu differs in #pragma gpu_ld'

printf '%s\n' '// #pragma gpu_ld -G' '/*' '#pragma gpu_ld -G' '*/' 'auto text = R"(' '#pragma gpu_ld -G' ')";' >none.cu
command_for -c none.cu | lacks ' -G'
