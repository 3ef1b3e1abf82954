#!/bin/bash
# CUDAARCHS has CMake's form: a plain number is machine code and PTX, and -real and -virtual pick one.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

need_time
unset GPU_LD_ARCH
kernel_source k.cu
main_o
CUDAARCHS='80-real;90' quiet gpu-ld -c k.cu
runs k.o sm_80 sm_90
# Only PTX can serve a later generation.
gpu-ld --gpu-arch=sm_100 main.o k.o -o later
registers later 'alone sm_100'

CUDAARCHS=90-real quiet gpu-ld -c k.cu
refused gpu-ld --gpu-arch=sm_100 main.o k.o -o app

CUDAARCHS='90-real;80-virtual' quiet gpu-ld -c k.cu
runs k.o sm_90
gpu-ld --gpu-arch=sm_86 main.o k.o -o earlier
registers earlier 'alone sm_86'
