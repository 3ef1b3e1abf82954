#!/bin/bash
# Objects for MSVC link under MinGW: NVIDIA's own cudadevrt.lib, and what clang makes when it plays MSVC.
# Their constructors run.
. "$(dirname "$0")/../lib.sh"

need x86_64-w64-mingw32-gcc
. "$HERE/mingw.bash"

windows_usual
start_wine

# This kernel calls the runtime on the device.
cat - "$HERE/caller.cu" >caller.cu <<'END'
extern "C" __device__ int __cudaCDP2GetLastError();
__global__ void asks(int* error) { *error = __cudaCDP2GetLastError(); }
END
coff caller
for major in 12 13; do
  use_wheel $major
  cached "cudart64_$major.dll" "$HERE/runtime.c" "$GCC64" -shared
  toolkit=$TEST_CUDA_12
  [ $major = 12 ] || toolkit=$TEST_CUDA_WHEELS
  for named in -Wl,-O1 -lcudadevrt; do
    link64 --gpu-toolkit="$toolkit" main.o caller.o twice.o $named 2>stderr
    lacks drectve <stderr
    launches_answer app.exe
    has '^image of 3 modules$' <seen
  done
done
link_by_lld --gpu-toolkit="$toolkit" main.o caller.o twice.o
launches_answer app.exe
plan '.modules[2].file' --gpu-host="$GCC64" --gpu-toolkit="$toolkit" main.o caller.o twice.o | has cudadevrt.lib

use_wheel 12
msvc=(--target=x86_64-pc-windows-msvc -fno-exceptions -fno-rtti -fstack-protector-all -Xclang -cfguard -fms-runtime-lib=static)
cat >caller.cu <<'END'
extern __device__ int twice(int);
extern "C" __global__ void answer(int* out) { *out = twice(21); }
extern "C" int _dsign(double), _fdsign(float);
static int made;
static int make() { return ++made; }
static int once() {
  static int value = make();
  return value;
}
static int early = once();
extern "C" int run() {
  volatile char large[100000];
  large[0] = 1;
  int (*volatile indirect)() = once;
  int* result = new int[2];
  answer<<<1, 1>>>(result);
  const int value = *result;
  delete[] result;
  const bool signs = _dsign(-1.0) && !_dsign(1.0) && _fdsign(-0.0f) && !_fdsign(2.0f);
  return value * early * indirect() * made * large[0] * signs;
}
END
coff caller "${msvc[@]}"
x86_64-w64-mingw32-objdump -h caller.o | has '\.CRT[$]XCU'
x86_64-w64-mingw32-nm -u caller.o | has __chkstk __security_cookie _Init_thread_header _fltused '\?\?_U@' __guard_dispatch
quiet link64 main.o caller.o twice.o
launches_answer app.exe
quiet link_by_lld main.o caller.o twice.o
launches_answer app.exe
quiet gpu-ld --gpu-host="$GCC64" -shared caller.o twice.o -o k.dll
link64 main.o k.dll
launches_answer app.exe

cat - "$HERE/caller.cu" >caller.cu <<'END'
namespace std { void _Xlength_error(const char*); }
void helper();
extern "C" void __stdio_common_vfprintf();
void uses() { std::_Xlength_error(""), helper(), __stdio_common_vfprintf(); }
END
coff caller "${msvc[@]}"
refused_by "$GCC64" main.o caller.o twice.o
says 'caller.o needs ?_Xlength_error' "MSVC's C++ library" 'extern "C"' UCRT
