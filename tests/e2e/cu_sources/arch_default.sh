#!/bin/bash
# With no setting and no GPU, the code is nvcc's default, PTX included.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

need_time
unset GPU_LD_ARCH
export CUDA_VISIBLE_DEVICES=
mkdir stand-in
printf '%s\n' '#!/bin/sh' 'echo No devices were found' 'exit 6' >stand-in/nvidia-smi
chmod +x stand-in/nvidia-smi
kernel_source k.cu
PATH=$PWD/stand-in:$PATH quiet gpu-ld -c k.cu

main_o
nvcc -dc k.cu -o by_nvcc.o
nvcc main.o by_nvcc.o -o expected
runs k.o "$(registered expected | sed -n 's/^kernel alone //p')"
gpu-ld --gpu-arch=sm_90 main.o k.o -o app
works app 'alone sm_90'
