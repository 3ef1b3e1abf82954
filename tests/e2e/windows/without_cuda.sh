#!/bin/bash
# Without CUDA the output is MinGW's own, byte for byte.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
$GCC64 -c -x c - -o plain.o <<<'int main(void) { return 0; }'
$GCC64 plain.o -Wl,--no-insert-timestamp -o app.exe
mv app.exe expected.exe
quiet link64 plain.o -Wl,--no-insert-timestamp
cmp expected.exe app.exe
