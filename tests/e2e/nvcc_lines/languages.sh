#!/bin/bash
# On nvcc's line a source keeps its language, and gets the toolkit's headers and nvcc's macros.
. "$(dirname "$0")/../lib.sh"

rdc caller twice
quiet gpu-ld -arch=sm_90 -ccbin g++ "$SRC/main.c" caller.o twice.o -o app
works app 'answer sm_90'

cp "$SRC/twice.cu" twice.cpp
quiet gpu-ld -arch=sm_90 -c twice.cpp -x=cu
readelf -SW twice.o | has __nv_relfatbin

printf '%s\n' '#include <cuda_runtime.h>' 'int wait() { return cudaStreamSynchronize(0); }' >wait.cpp
gpu-ld -arch=sm_90 --default-stream per-thread -c wait.cpp
nm wait.o | has cudaStreamSynchronize_ptsz
gpu-ld -arch=sm_90 -M wait.cpp | has "$(gpu-ld --gpu-print=include)/cuda_runtime.h"

# A list of macros is nvcc's. What nvcc would cut into nonsense is one macro, as for gcc.
echo 'A B C D F(1,2)' >macros.c
same '1 2 3,4 5,6 1*2' "$(gpu-ld -arch=sm_90 -E -P -DA=1,B=2 '-D=C=3\,4' -DD=5,6 '-DF(a,b)=a*b' macros.c)"
