#!/bin/bash
# A call through __imp_NAME needs the library too.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC64" cuDriverGetVersion '__declspec(dllimport)'
quiet link64 call.o
imports app.exe | has '^nvcuda.dll$'

calls "$GCC32" cuDriverGetVersion '__declspec(dllimport) __stdcall'
quiet link32 call.o
imports app.exe | has '^nvcuda.dll$'
