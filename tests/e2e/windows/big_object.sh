#!/bin/bash
# The bigobj form of COFF, which nvcc's users often need, is read too.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
$GCC64 -Wa,-mbig-obj -c -x c - -o big.o <<<'int cuDriverGetVersion(int*); int main(void) { return cuDriverGetVersion(0); }'
quiet link64 big.o
imports app.exe | has '^nvcuda.dll$'
