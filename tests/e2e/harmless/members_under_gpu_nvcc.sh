#!/bin/bash
# As under nvcc, every member with a module is linked, and their constructors run in the order of the archive.
. "$(dirname "$0")/../lib.sh"

printf '%s\n' '#include <cstdio>' 'static int said = puts("plugin");' >plugin.cu
printf '%s\n' '#include <cstdio>' 'static int said = puts("first");' 'int first() { return 42; }' >first.cu
printf '%s\n' '#include <cstdio>' 'static int said = puts("last");' 'int first();' 'extern "C" int run() { return first(); }' >last.cu
rdc plugin first last
main_o
ar rcs libk.a first.o plugin.o last.o
quiet gpu-nvcc -arch=sm_90 main.o libk.a -o app
same 'first plugin last ok' "$(./app | xargs)"

quiet gpu-nvcc -arch=sm_90 -shared libk.a -o libk.so
nm -D --defined-only libk.so | has ' run$' _Z5firstv

# The same goes for a device link on gcc's line, wherever it stands.
for maker in dlink 'gpu-nvcc -arch=sm_90 -dlink -o'; do
  $maker dlink.o libk.a
  quiet gpu-c++ main.o dlink.o libk.a -o app
  same 'first plugin last ok' "$(./app | xargs)"
done
ar rcs libk.a dlink.o
g++ main.o libk.a "$CUDA_LIB/libcudart_static.a" -o theirs
quiet gpu-c++ main.o libk.a -o app
same "$(./theirs)" "$(./app)"
