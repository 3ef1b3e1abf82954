#!/bin/bash
# A library that is called like a part of libc or of the toolkit is still the user's.
. "$(dirname "$0")/../lib.sh"

usual
mkdir elsewhere
gpu-ld -shared twice.o -o elsewhere/libutil.so
quiet gpu-ld main.o caller.o -Lelsewhere -lutil -o app
works app 'answer sm_90'
quiet gpu-ld main.o caller.o elsewhere/libutil.so -o app

gpu-ld -shared twice.o -Wl,-soname,libcurand.so -o libcurand.so
quiet gpu-ld main.o caller.o -L. -lcurand -o app
same '' "$(run_path app)"
works app 'answer sm_90'

ar rcs libcufft_static.a caller.o twice.o
gpu-nvcc -arch=sm_90 -dlink libcufft_static.a -o dlink.o
g++ main.o dlink.o libcufft_static.a "$CUDA_LIB/libcudart_static.a" -o app
works app 'answer sm_90'

cp "$SRC/twice.cu" cuda_device_runtime.cu
rdc cuda_device_runtime
ar rcs libk.a cuda_device_runtime.o
quiet gpu-ld main.o caller.o libk.a -o app
works app 'answer sm_90'
