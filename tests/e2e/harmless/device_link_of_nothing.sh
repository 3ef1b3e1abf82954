#!/bin/bash
# -dlink gives an object even if there is no module, as cargo's cc crate expects.
. "$(dirname "$0")/../lib.sh"

cu alone -c -arch=sm_90
main_o
ar rcs libk.a alone.o
ar rcs libempty.a
for inputs in libk.a alone.o libempty.a main.o; do
  quiet gpu-nvcc --device-link -o dlink.o $inputs
  g++ main.o dlink.o libk.a "$CUDA_LIB/libcudart_static.a" -o app
  works app 'alone sm_90'
  quiet gpu-ld main.o dlink.o libk.a -o app
done
