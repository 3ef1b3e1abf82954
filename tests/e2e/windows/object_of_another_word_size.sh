#!/bin/bash
# An object of the other word size is named as the cause.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC32" cuDriverGetVersion
refused_by "$GCC64" call.o
says call.o 64-bit 32-bit
