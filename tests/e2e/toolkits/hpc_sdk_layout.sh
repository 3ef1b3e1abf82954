#!/bin/bash
# The HPC SDK has a wrapper for nvcc among its compilers, and keeps the mathematical and
# communication libraries apart from the toolkit.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

usual
sdk=$PWD/hpc_sdk/Linux_$HOSTTYPE/25.9
mirror "$sdk/cuda/$CUDA_VERSION"
script "$sdk/compilers/bin/nvcc" "exec '$sdk/cuda/$CUDA_VERSION/bin/nvcc' \"\$@\""
stand_in "$sdk/math_libs/$CUDA_VERSION/lib64/libcublas.so.13" cublasCreate_v2
stand_in "$sdk/comm_libs/$CUDA_VERSION/nccl/lib/libnccl.so.2" ncclGetVersion
user_of cublasCreate_v2 ncclGetVersion

without_nvcc
PATH=$sdk/compilers/bin:$PATH
for option in --gpu-cudart=auto --gpu-toolkit="$sdk/cuda/$CUDA_VERSION"; do
  quiet gpu-ld "$option" main.o caller.o twice.o -o app
  works app 'answer sm_90'
  plan '.libraries[].path' "$option" main.o caller.o twice.o | has "^$sdk/cuda/.*/libcudart_static.a"
  quiet gpu-ld "$option" user.o -o app
  exits_with 3 ./app
done
