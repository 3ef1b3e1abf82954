#!/bin/bash
# A cdecl call is never bound to a stdcall name, which would unbalance the stack.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC32" cuDriverGetVersion __cdecl
refused_by "$GCC32" call.o
says cuDriverGetVersion@4 stdcall call.o

refused_by "$GCC32" call.o -lcuda
says cuDriverGetVersion@4 stdcall
