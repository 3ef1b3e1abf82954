#!/bin/bash
# A link to gpu-ld that bears the cross compiler's name needs no option.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
calls "$GCC64" cuDriverGetVersion
mkdir links
ln -s "$BIN/gpu-ld" "links/$GCC64"
PATH=$PWD/links:$PATH quiet "$GCC64" call.o -o app.exe
imports app.exe | has '^nvcuda.dll$'
