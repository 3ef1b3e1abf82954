#!/bin/bash
# CUDA that the first look cannot see shows in the host's result. The first attempt's messages are then dropped.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
usual
cu alone -c -arch=sm_90 -Xcompiler -fPIC
mkdir system
ar rcs system/libk.a caller.o twice.o
ar rcs libwhole.a alone.o
for linker in bfd gold lld mold; do
  LIBRARY_PATH=system quiet gpu-ld -fuse-ld=$linker main.o -lk -o app
  works app 'answer sm_90'
  quiet gpu-ld -fuse-ld=$linker "$SRC/main.c" libwhole.a -o app
  registers app 'alone sm_90'
done

# A shared library links without the runtime, so only its contents tell.
echo 'int run(void); int api(void) { return run(); }' >api.c
LIBRARY_PATH=system quiet gpu-ld -shared -fPIC api.c -lk -o libapi.so
gcc main.o -L. -lapi -o app
works app 'answer sm_90'
echo 'int cudaFree(void*); int api(void) { return cudaFree(0); }' >api.c
quiet gpu-ld -shared -fPIC api.c -o libapi.so
nm -D --undefined-only libapi.so | lacks cudaFree

# The output of the first attempt must not outlive a failure.
echo 'int run(void); int api(void) { return run(); }' >api.c
LIBRARY_PATH=system refused gpu-ld --gpu-arch=sm_80 -shared -fPIC api.c -lk -o app
