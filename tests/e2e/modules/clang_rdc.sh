#!/bin/bash
# clang's -fgpu-rdc objects are modules like nvcc's, for any host.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

need "$CLANG"
clang_cu caller --no-offload-new-driver
clang_cu twice --no-offload-new-driver
main_o
ar rcs libk.a twice.o
export CUDA_HOME=$CUDA
quiet gpu-ld main.o caller.o libk.a -o app
works app 'answer sm_90'

rdc twice
quiet gpu-ld --gpu-host="$CLANG" main.o caller.o twice.o -o app
works app 'answer sm_90'
