#!/bin/bash
# Modules in COFF are linked on the device, loose and from archives, into programs and DLLs, by GNU ld and by
# lld.
. "$(dirname "$0")/../lib.sh"

. "$HERE/mingw.bash"

windows_usual
start_wine
quiet link64 main.o caller.o twice.o
launches_answer app.exe
has '^image of 2 modules$' <seen
imports app.exe | has '^cudart64_12.dll$'

# Only the device needs twice.o, and nothing needs spare.o.
echo 'extern "C" __global__ void spare() {}' >spare.cu
coff spare
x86_64-w64-mingw32-ar rcs libk.a spare.o twice.o caller.o
need llvm-lib
llvm-lib /out:other.lib spare.o twice.o caller.o
same 'libk.a(twice.o) libk.a(caller.o)' "$(modules --gpu-host="$GCC64" main.o libk.a)"
for library in -lk other.lib; do
  quiet link64 main.o -L. $library -s -Wl,--gc-sections
  launches_answer app.exe
  has '^image of 2 modules$' <seen
done

quiet gpu-ld --gpu-host="$GCC64" -shared caller.o twice.o -o k.dll
quiet link64 main.o k.dll
launches_answer app.exe

quiet link_by_lld main.o libk.a
launches_answer app.exe

# A device link of the user's is an input like any other.
quiet gpu-ld --gpu-host="$GCC64" -dlink caller.o twice.o -o linked.o
$GCC64 main.o caller.o twice.o linked.o "$CUDA_PATH/lib/x64/cudart.lib" -o app.exe
launches_answer app.exe
quiet link64 main.o caller.o twice.o linked.o
launches_answer app.exe
quiet gpu-ld --gpu-host="$GCC64" -r caller.o twice.o -o both.o
quiet link64 main.o both.o
launches_answer app.exe

mkdir sources
cp "$HERE/twice.cu" sources
cat - "$HERE/caller.cu" >sources/caller.cu <<'END'
__global__ void uses_headers(float* out) {
  __shared__ float sines[32];
  sines[threadIdx.x] = sinf(out[blockIdx.x]);
  __syncthreads();
  printf("%f %d\n", sines[0], cudaSuccess);
}
END
mkdir tools
ln -s "$(command -v clang-19)" tools/clang
# Debian's clang looks for the C++ library of the other threading model.
headers=$(dirname "$("$GCC64-posix" -print-libgcc-file-name)")/include/c++
PATH=$PWD/tools:$PATH link64 --gpu-arch=sm_90 -O2 -idirafter "$headers" -idirafter "$headers/x86_64-w64-mingw32" \
  main.o sources/*.cu
launches_answer app.exe
