#!/bin/bash
# With only Linux's toolkit in reach, the error says how to name a Windows one.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
calls "$GCC64" cuDriverGetVersion
refused_by "$GCC64" call.o
says cuda.lib CUDA_PATH
