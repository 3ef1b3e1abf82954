#!/bin/bash
# An import library on the line, here in GNU's long form, wins over the toolkit's.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
small_toolkit
printf '%s\n' 'LIBRARY mine.dll' EXPORTS cuDriverGetVersion >mine.def
x86_64-w64-mingw32-dlltool -d mine.def -l libmine.dll.a
calls "$GCC64" cuDriverGetVersion
quiet link64 call.o -L. -lmine
imports app.exe | has '^mine.dll$'
plan '.commands[].argv[]' --gpu-host="$GCC64" call.o -L. -lmine | lacks 'cuda\.lib'
