#!/bin/bash
# LIBRARY_PATH serves in place of CUDA_PATH, and a folder of the other word size is passed over.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
lib=$CUDA_PATH/lib
unset CUDA_PATH

calls "$GCC64" cudaRuntimeGetVersion
LIBRARY_PATH=$lib/Win32:$lib/x64 quiet link64 call.o
imports app.exe | has '^cudart64_90.dll$'

calls "$GCC32" cudaRuntimeGetVersion
LIBRARY_PATH=$lib/x64:$lib/Win32 quiet link32 call.o
imports app.exe | has '^cudart32_90.dll$'
