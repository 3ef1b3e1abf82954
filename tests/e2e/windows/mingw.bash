# shellcheck shell=bash

GCC64=x86_64-w64-mingw32-gcc GCC32=i686-w64-mingw32-gcc
need $GCC64 $GCC32

# link64 ARGUMENT..., link32 ARGUMENT...: link app.exe.
link64() { gpu-ld --gpu-host=$GCC64 "$@" -o app.exe; }
link32() { gpu-ld --gpu-host=$GCC32 "$@" -o app.exe; }

# link_by_lld ARGUMENT...: the same with clang and lld, as GHC has them.
link_by_lld() {
  gpu-ld --gpu-host=clang --target=x86_64-w64-mingw32 -fuse-ld=lld -L"$(dirname "$($GCC64 -print-libgcc-file-name)")" \
    "$@" -o app.exe
}

# refused_by GCC ARGUMENT...
refused_by() {
  rm -f app.exe
  refused gpu-ld --gpu-host="$1" "${@:2}" -o app.exe
  [ ! -e app.exe ] || fail "a failed link left its output"
}

# imports FILE: prints the DLLs and the functions that it imports, one a line.
imports() {
  x86_64-w64-mingw32-objdump -p "$1" | sed -nE 's/^\tDLL Name: //p; s/^\t[0-9a-f]+\t +[0-9]+ +([^ ]+).*/\1/p'
}

# calls GCC FUNCTION [DECLARATION]: call.o has a main that calls FUNCTION(int*), by default as stdcall.
calls() {
  "$1" -c -x c - -o call.o <<<"int ${3-__stdcall} $2(int*); int main(void) { int v; return $2(&v); }"
}

# import_library FILE MACHINE DLL EXPORT: in Microsoft's short form, as NVIDIA's are.
import_library() {
  need llvm-dlltool
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "LIBRARY $3" EXPORTS "$4" >exports.def
  llvm-dlltool -m "$2" -k -d exports.def -l "$1"
}

# small_toolkit: CUDA_PATH gets the layout of a toolkit that has both word sizes, with one function in
# each library.
small_toolkit() {
  export CUDA_PATH="$PWD/Program Files/CUDA/v9.0"
  import_library "$CUDA_PATH/lib/x64/cuda.lib" i386:x86-64 nvcuda.dll cuDriverGetVersion
  import_library "$CUDA_PATH/lib/x64/cudart.lib" i386:x86-64 cudart64_90.dll cudaRuntimeGetVersion
  import_library "$CUDA_PATH/lib/Win32/cuda.lib" i386 nvcuda.dll cuDriverGetVersion@4
  import_library "$CUDA_PATH/lib/Win32/cudart.lib" i386 cudart32_90.dll cudaRuntimeGetVersion@4
}

# use_wheel MAJOR: CUDA_PATH becomes NVIDIA's runtime wheel of that version, and CUDART_DLL its DLL.
use_wheel() {
  need_folder TEST_CUDA_WINDOWS
  CUDART_DLL=$(find "$TEST_CUDA_WINDOWS/" -path "*/$1/*" -name "cudart64_$1.dll" -print -quit)
  [ -n "$CUDART_DLL" ] || missing "cudart64_$1.dll under TEST_CUDA_WINDOWS"
  export CUDA_PATH=${CUDART_DLL%/bin/*}
}

# coff NAME FLAG...: clang makes NAME.o, a module for MinGW, from ./NAME.cu or else from this folder's. It knows no
# toolkit after 12.
coff() {
  local source=$1.cu
  [ -f "$source" ] || source=$HERE/$source
  need_folder TEST_CUDA_12
  if [ ! -d for-clang ]; then
    mkdir -p for-clang/{bin,lib64}
    ln -s "$TEST_CUDA_12"/bin/{ptxas,fatbinary} for-clang/bin
    ln -s "$TEST_CUDA_12"/{nvvm,targets/*/include} for-clang
  fi
  cached "$1.o" "$source" clang++-19 -c --target=x86_64-w64-mingw32 -w --cuda-path=for-clang -nogpuinc -fgpu-rdc -fno-addrsig \
    --cuda-gpu-arch=sm_90 -include "$SRC/without_headers.cuh" "${@:2}" 2>clang.log
}

# windows_usual: main.o calls run() in caller.o, whose kernel `answer` calls a device function in twice.o. The link
# finds CUDA 12 for the device and CUDA_PATH for the host, and the program finds runtime.c in the place of that.
windows_usual() {
  coff caller
  coff twice
  cached main.o "$SRC/main.c" $GCC64 -c
  use_wheel 12
  export CUDA_HOME=$TEST_CUDA_12
  cached cudart64_12.dll "$HERE/runtime.c" $GCC64 -shared
}

stop_wine() {
  local status=$?
  wineserver --kill || true
  wineserver --wait
  (exit "$status") && : # That is for leave_test to see.
  leave_test
}

start_wine() {
  need wine wineserver
  export WINEPREFIX=$SCRATCH/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  unset DISPLAY WAYLAND_DISPLAY
  # Debian's Wine needs a fixed address, where a randomly placed heap lies once in some thousand starts.
  script "$SCRATCH/bin/wine" "exec setarch --addr-no-randomize $(command -v wine) \"\$@\""
  PATH=$SCRATCH/bin:$PATH
  mkdir "$WINEPREFIX"
  # Wine's own processes would hold on to the streams of the first program.
  wineserver -p &>/dev/null </dev/null
  trap stop_wine EXIT
  wine wineboot &>/dev/null </dev/null
}

# launches_answer PROGRAM: under Wine it registers one image, in which `answer` has code, and launches that.
launches_answer() {
  rm -f image.fatbin
  wine "$1" | tr -d '\r' >seen
  same 1 "$(grep -c ^image seen)"
  has '^launch answer$' '^ok$' '^unregistered$' <seen
  gpu-ld --gpu-inspect image.fatbin | has 'code: .*sm_90' answer
  [ -n "$TEST_COLLECT" ] || return 0
  gcc -I"$CUDA_INCLUDE" "$HERE/load_image.c" -L"$CUDA_LIB/stubs" -lcuda -o load-image
  "$TOOLS/collect" "$TEST_COLLECT" "$TEST_NAME" load-image
}

# on_windows: from here on `exe NAME ARGUMENT...` runs gpu-ld.exe by one of its names, with a gcc for Windows on PATH
# and no toolkit. NVIDIA's is in $KIT.
on_windows() {
  need_folder TEST_EXE_DIR
  need_folder TEST_GCC_WINDOWS
  export KIT=$TEST_CUDA_WINDOWS/13.0/nvidia/cu13
  unset CUDA_HOME CUDA_PATH GPU_LD_CACHE
  start_wine
  export WINEPATH="Z:$TEST_GCC_WINDOWS/Library/mingw-w64/bin"
  wine "$TEST_EXE_DIR/gpu-cc.exe" -c "Z:$SRC/main.c"
  cached cudart64_13.dll "$HERE/runtime.c" $GCC64 -shared
}
exe() { wine "$TEST_EXE_DIR/$1.exe" "${@:2}"; }
