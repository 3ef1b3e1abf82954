#!/bin/bash
# CUDA 13 hides kernels and device variables, in the library that defines them and in the files that declare them.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need ld.gold ld.lld mold
((CUDA_MAJOR > 12)) || missing "an nvcc of CUDA 13 or later on PATH"
source_of library '__device__ int base;' 'extern "C" __global__ void answer(int* p) { *p = 42 + base; }'
source_of uses 'extern "C" __global__ void answer(int*);' "$RUN"
flag=-device-entity-has-hidden-visibility=false
module library
module uses
main_o
gpu-ld -shared library.o -o libk.so
all_linkers_say 'uses.o needs answer, a kernel that has hidden visibility in' libk.so $flag --gpu-cudart=shared \
  -- gpu-ld main.o uses.o -L. -lk -o app

# Neither symbols in the library nor CUDA code in the program are needed.
strip libk.so
echo 'extern int base; int main(void) { return base; }' >plain.c
all_linkers_say 'plain.c needs base, a device variable that has hidden visibility' -- gpu-ld plain.c libk.so -o app

module library $flag
gpu-ld --gpu-cudart=shared -shared library.o -o libk.so
refused gpu-ld main.o uses.o -L. -lk -o app
says 'uses.o declares answer with hidden visibility' $flag

module uses $flag
quiet gpu-ld --gpu-cudart=shared main.o uses.o -L. -lk -o app
works app 'answer sm_90'
