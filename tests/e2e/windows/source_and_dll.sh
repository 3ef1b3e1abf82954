#!/bin/bash
# A C source on the line is enough, also for a DLL.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
echo 'int cuDriverGetVersion(int*); int version(int* v) { return cuDriverGetVersion(v); }' >version.c
quiet gpu-ld --gpu-host="$GCC64" -shared version.c -o version.dll
imports version.dll | has '^nvcuda.dll$'

# Nothing would write the rules for make.
echo '__global__ void k() {}' >k.cu
refused gpu-ld --gpu-host=x86_64-w64-mingw32-gcc -MD -c k.cu -o app
says '-MD cannot be used with k.cu for Windows'
