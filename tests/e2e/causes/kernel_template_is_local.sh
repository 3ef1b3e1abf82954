#!/bin/bash
# From CUDA 13 on, an instance of a kernel template in a whole-program object serves that object alone. Its
# archive does not even list it. An instance that was never made is another fault.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need ld.gold ld.lld mold
((CUDA_MAJOR > 12)) || missing "an nvcc of CUDA 13 or later on PATH"
source_of defines 'template <class T> __global__ void fill(T* p) { *p = 42; }' 'template __global__ void fill(int*);' \
  'namespace ns { template <int> __global__ void inner() {} template __global__ void inner<1>(); }'
source_of uses 'template <class T> __global__ void fill(T*);' 'extern "C" int run() { return LAUNCH(fill<int>); }'
whole defines
whole uses -w
main_o
ar rcs libk.a defines.o
all_linkers_say 'uses.o needs void fill<int>(int*)' 'local to libk.a(defines.o)' -static-global-template-stub=false \
  -- gpu-ld main.o uses.o libk.a -o app

cxx_from plain 'namespace ns { template <int> void inner(); } auto* used = ns::inner<1>; int main() {}'
refused gpu-ld plain.o libk.a -o app
says 'plain.o needs void ns::inner<1>()' 'local to libk.a(defines.o)'

whole defines -static-global-template-stub=false
quiet gpu-ld main.o uses.o defines.o -o app
quiet gpu-ld plain.o defines.o -o plain
works app '_Z4fillIiEvPT_ sm_90'

cxx_from other 'template <class T> void fill(T*); void (*other)(char*) = fill<char>;'
all_linkers_say 'there is only void fill<int>(int*) in defines.o' 'template void fill<char>(char*);' \
  -- gpu-ld main.o uses.o other.o defines.o -o app
never_says -static-global

echo 'template __global__ void fill<char>(char*);' >>defines.cu
whole defines -static-global-template-stub=false
quiet gpu-ld main.o uses.o other.o defines.o -o app
works app '_Z4fillIcEvPT_ sm_90'
