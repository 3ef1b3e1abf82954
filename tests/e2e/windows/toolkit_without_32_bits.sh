#!/bin/bash
# NVIDIA no longer ships 32-bit libraries, and a 32-bit link is told so.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
use_wheel 12
calls "$GCC32" cudaRuntimeGetVersion
refused_by "$GCC32" call.o
says 32-bit 64-bit
