#!/bin/bash
# Without CUDA, gpu-ld.exe is its host compiler: the same arguments, streams and exit status. It finds that
# compiler as cmd would, and never finds itself.
. "$(dirname "$0")/../lib.sh"

need x86_64-w64-mingw32-gcc
. "$HERE/mingw.bash"

windows_usual
on_windows
echo 'int main(void) { return 7; }' >seven.c
quiet exe gpu-cc -c seven.c
quiet exe gpu-ld seven.o -o seven
exits_with 7 wine seven.exe
quiet exe gpu-ld gcc -x c - -o piped.exe <seven.c
exits_with 7 wine piped.exe
refused exe gpu-ld caller.o missing.o
exe gpu-c++ --version | has '^g[+][+]' '^gpu-ld '
CUDA_PATH=Z:$KIT exe gpu-nvcc --version | has 'release 13.0'

mkdir 'my tools' ours
cached 'my tools/gcc.exe' "$HERE/echo.c" "$GCC64" -municode
cp "$TEST_EXE_DIR/gpu-ld.exe" ours/gcc.exe
with_gcc=$WINEPATH
export WINEPATH="Z:$PWD/ours;Z:$PWD/my tools"
# shellcheck disable=SC1003 # The backslashes are meant.
words=(-c '' 'a b' '-DX="y z"' 'end\' 'a b\' '\\server\share' '\"' '*' '%PATH%' '^&|' 'größe 日本語')
same "$(printf '[%s]\n' "${words[@]}")" "$(wine ours/gcc.exe "${words[@]}" | tr -d '\r')"
ACTION=42 exits_with 42 exe gpu-ld -c a.c >/dev/null

# What is too long for a command line goes through a response file.
seq -f '-DNAME_%g="a\\b c"' 3000 | sed 's/"/\\"/g; s/ /\\ /' >long.rsp
echo --gpu-jobs=1 -c >>long.rsp
exe gpu-ld @long.rsp | has '^\[@'
same 3001 "$(wc -l <response.txt)"
has '^"-DNAME_3000=\\"a\\\\b c\\""$' <response.txt

# GHC's link goes to GHC's own compiler, and gets none of the flags that Linux needs.
mkdir -p ghc/mingw/bin ghc/lib/x86_64-windows-ghc-9.6.7/rts-1.0.2
cp 'my tools/gcc.exe' ghc/mingw/bin/clang.exe
echo 'void hs_init_ghc(void) {}' | $GCC64 -c -x c - -o rts.o
x86_64-w64-mingw32-ar rcs ghc/lib/x86_64-windows-ghc-9.6.7/rts-1.0.2/libHSrts-1.0.2.a rts.o
printf '%s\n' '"seven.o"' '"-Lghc\\lib\\x86_64-windows-ghc-9.6.7\\rts-1.0.2"' '"-lHSrts-1.0.2"' >ghc.rsp
exe gpu-ld --gpu-verbose @ghc.rsp 2>log >arguments
has 'ghc/mingw/bin/clang.exe' <log
has HSrts <arguments
lacks pie as-needed <arguments

printf '@"%%~dp0gcc.exe" from-batch %%*\r\n' >'my tools/batch-cc.cmd'
same '[from-batch] [-c] [a & b.c]' "$(exe gpu-ld --gpu-host=batch-cc -c 'a & b.c' | tr -d '\r' | xargs)"
refused exe gpu-ld --gpu-host=batch-cc -c '%PATH%.c'
says 'cmd would misread it'
printf '@set PATHEXT=.EXE\r\n@"Z:%s" %%*\r\n' "$TEST_EXE_DIR/gpu-ld.exe" >only-exe.cmd
refused wine cmd /c only-exe.cmd --gpu-host=batch-cc -c a.c
says 'cannot find the host compiler'

# Ctrl-C ends the host link, though that ignores it, and leaves nothing behind.
printf '@if "%%1"=="-###" (gcc %%*) else "%s" %%*\r\n' "Z:$PWD/my tools/gcc.exe" >slow.cmd
cached interrupt.exe "$HERE/interrupt.c" "$GCC64"
WINEPATH=$with_gcc CUDA_PATH=Z:$KIT ACTION=wait wine interrupt.exe \
  "Z:$TEST_EXE_DIR/gpu-ld.exe --gpu-host=./slow.cmd main.o caller.o twice.o -o app.exe" >status
has 'status c000013a' <status
left() { pgrep -f "${SCRATCH##*/}/work/my tools" || find "$WINEPREFIX"/drive_c/users/*/Temp "$TMPDIR" -name 'gpu*'; }
# Wine takes a moment to end a process.
for _ in {1..100}; do [ -z "$(left)" ] || sleep 0.1; done
same '' "$(left)"
