#!/bin/bash
# gpu-nvcc runs the nvcc that its caller would have, and never itself.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_12
usual
mkdir link cache
ln -s "$BIN/gpu-ld" link/nvcc
ln -s "$(command -v ccache)" cache/nvcc
script wrapper/nvcc 'exec gpu-nvcc "$@"'
for folders in link wrapper "cache:$PWD/link" "link:$PWD/wrapper:$PWD/cache"; do
  (
    # shellcheck disable=SC2030
    export PATH=$PWD/$folders:$PATH CUDACXX=gpu-nvcc CCACHE_DIR=$PWD/ccache
    same "$("$NVCC" --version)" "$(timeout 20 nvcc --version)"
    for name in nvcc gpu-ld; do
      same 1 "$(device_links "$name" --gpu-cache=off main.o caller.o twice.o -o app)"
    done
  )
  works app 'answer sm_90'
done

older=$("$TEST_CUDA_12/bin/nvcc" --version)
# shellcheck disable=SC2031
same "$older" "$(PATH=$TEST_CUDA_12/bin:$PATH CUDA_HOME=$CUDA gpu-nvcc --version)"
same "$older" "$(GPU_LD_TOOLKIT=$TEST_CUDA_12 gpu-nvcc --version)"
same "$older" "$(gpu-ld "$TEST_CUDA_12/bin/nvcc" --version)"
same "$older" "$(CUDA_HOME=$TEST_CUDA_12 CUDACXX=gpu-nvcc PATH=$PWD/link:$BIN nvcc --version)"

# The link keeps to that toolkit.
use_toolkit "$TEST_CUDA_12"
cu alone -c -arch=sm_90
gpu-ld "$NVCC" --explain main.o alone.o | has "$TEST_CUDA_12 .*stands in for its nvcc"
