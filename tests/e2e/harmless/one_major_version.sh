#!/bin/bash
# C code that got the toolkit's headers from us gets their runtime. Other objects stay as gcc made them.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_12
newer=$CUDA
use_toolkit "$TEST_CUDA_12"
cu alone -c -arch=sm_90
ar rcs libold.a alone.o
PATH=$PATH:$CUDA/bin
printf '%s\n' '#include <cuda_runtime_api.h>' 'int run(void);' \
  'int main(int n, char** a) { int v = 0; if (n > 1) run(); cudaRuntimeGetVersion(&v); return v / 1000 != CUDART_VERSION / 1000; }' >main.c

check() {
  warns gpu-ld "$@" libold.a -o app
  says 'libold.a(alone.o) was built with CUDA 12'
  ./app
  readelf -S app | lacks gpu_ld.headers
}
for compiler in 'gcc -wrapper gpu-ld' 'gcc -wrapper gpu-ld -pipe' 'gcc -wrapper gpu-ld -flto' 'gpu-ld --gpu-headers'; do
  $compiler -c main.c
  check main.o
done
gcc -wrapper gpu-ld -S main.c
gcc -c main.s
check main.o
check --gpu-headers main.c

# With the older headers, the older runtime is taken even with no CUDA code to ask for it.
c_from run 'int run(void) { return 0; }'
gpu-ld --gpu-headers --gpu-toolkit="$CUDA" -c main.c
quiet gpu-ld main.o run.o -o app
./app

# A static runtime on the line is known by what it defines.
old_runtime=$CUDA_LIB/libcudart_static.a
use_toolkit "$newer"
cu alone -c -arch=sm_90
gpu-ld --gpu-headers -c main.c
cp "$old_runtime" librenamed.a
refused gpu-ld main.o run.o "$old_runtime" -o app
says main.o 'CUDA 12 runtime'
refused gpu-ld main.o alone.o librenamed.a -o app
says alone.o 'CUDA 12 runtime'

echo 'int cudaDeviceReset(void); int f(void) { return cudaDeviceReset(); }' >own.c
gcc -c own.c -o theirs.o
for compiler in 'gcc -wrapper gpu-ld' 'gcc -wrapper gpu-ld -pipe' 'gpu-ld --gpu-headers'; do
  $compiler -c own.c
  cmp theirs.o own.o
done
