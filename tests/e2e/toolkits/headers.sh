#!/bin/bash
# --gpu-headers gives C, C++ and Fortran the chosen toolkit's headers, after the user's own.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_12
for source in a.c a.cpp; do
  printf '%s\n' '#include <cuda_runtime_api.h>' 'version CUDART_VERSION' >$source
  gpu-cc --gpu-toolkit="$TEST_CUDA_12" --gpu-headers -E $source | has "$TEST_CUDA_12/.*/cuda_runtime_api.h"
done
echo '#include <crt/host_config.h>' >a.F90
gpu-fc --gpu-toolkit="$TEST_CUDA_12" --gpu-headers -E a.F90 | has "$TEST_CUDA_12/.*/host_config.h"
GPU_LD_HEADERS=1 GPU_LD_TOOLKIT=$TEST_CUDA_12 gpu-cc -E a.c | has 12090
CUDA_HOME=$TEST_CUDA_12 gcc -wrapper gpu-ld -E a.c | has 12090
CUDA_HOME=$TEST_CUDA_12 gpu-cc -wrapper gpu-ld -E a.c | has 12090

# Without the option they stay out of reach. -MG lists the header whether or not the system has one of its own.
gpu-cc --gpu-toolkit="$TEST_CUDA_12" -M -MG a.c >rule
has cuda_runtime_api.h <rule
lacks "$TEST_CUDA_12" <rule

mkdir mine
echo '#define CUDART_VERSION 7' >mine/cuda_runtime_api.h
gpu-cc --gpu-headers -Imine -E -P a.c | has '^version 7$'

echo '#include <cuda/std/version>' >cccl.cpp
gpu-c++ --gpu-headers -M cccl.cpp | has cuda/std/version
echo end >plain.f90
quiet gpu-fc --gpu-headers -c plain.f90
refused gpu-cc --gpu-headers --gpu-toolkit=mine -c a.c
says 'no CUDA toolkit in mine'
