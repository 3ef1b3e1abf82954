#!/bin/bash
# A COFF archive member adds a library when the link takes it, and only then.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC64" cuDriverGetVersion
$GCC64 -c -x c - -o unused.o <<<'int cudaRuntimeGetVersion(int*); int unused(int* v) { return cudaRuntimeGetVersion(v); }'
$GCC64 -c -x c - -o used.o <<<'int cuDriverGetVersion(int*); int used(int* v) { return cuDriverGetVersion(v); }'
x86_64-w64-mingw32-ar rcs libk.a unused.o used.o
calls "$GCC64" used
quiet link64 call.o -L. -lk
imports app.exe | has '^nvcuda.dll$'
imports app.exe | lacks cudart
