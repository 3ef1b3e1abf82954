#!/bin/bash
# Each target gets the cuda.lib or cudart.lib of its own word size from CUDA_PATH, and only the one
# that it needs.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
for bits in 64 32; do
  gcc=GCC$bits
  calls "${!gcc}" cuDriverGetVersion
  quiet "link$bits" call.o
  imports app.exe | has '^nvcuda.dll$' '^cuDriverGetVersion$'
  imports app.exe | lacks cudart

  calls "${!gcc}" cudaRuntimeGetVersion
  quiet "link$bits" call.o
  imports app.exe | has "^cudart${bits}_90.dll$" '^cudaRuntimeGetVersion$'
  imports app.exe | lacks nvcuda
done
