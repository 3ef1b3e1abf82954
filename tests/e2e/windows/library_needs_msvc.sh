#!/bin/bash
# Where the line names a runtime library that needs MSVC's runtime, the DLL takes its place.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
calls "$GCC64" cudaRuntimeGetVersion
use_wheel 13
link64 call.o -L"$CUDA_PATH/lib/x64" -lcudart
imports app.exe | has '^cudart64_13.dll$'

use_wheel 12
link64 call.o -lcudart_static
imports app.exe | has '^cudart64_12.dll$'
