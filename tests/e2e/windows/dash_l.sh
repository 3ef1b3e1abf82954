#!/bin/bash
# -lcuda and -lcudart, as a Linux Makefile has them, find the import libraries with no -L.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC64" cuDriverGetVersion
quiet link64 call.o -lcuda
imports app.exe | has '^nvcuda.dll$'

calls "$GCC32" cudaRuntimeGetVersion
quiet link32 call.o -lcudart
imports app.exe | has '^cudart32_90.dll$'
