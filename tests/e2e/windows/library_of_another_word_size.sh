#!/bin/bash
# An import library of the other word size is named as the cause.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC32" cuDriverGetVersion
refused_by "$GCC32" call.o "$CUDA_PATH/lib/x64/cuda.lib"
says x64/cuda.lib 64-bit 32-bit

calls "$GCC64" cuDriverGetVersion
refused_by "$GCC64" call.o "$CUDA_PATH/lib/Win32/cuda.lib"
says Win32/cuda.lib 64-bit 32-bit
