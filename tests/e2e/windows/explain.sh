#!/bin/bash
# The plan names the import library and the symbol that needs it, and nothing of Linux's toolkit.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC64" cuDriverGetVersion
plan '.libraries[] | .path + " " + .reason' --gpu-host="$GCC64" call.o | has 'x64/cuda\.lib .*cuDriverGetVersion'
plan '.commands[].argv[]' --gpu-host="$GCC64" call.o | lacks 'nvcc|cudadevrt|cudart_static|rpath|^-l(rt|dl)$'
