#!/bin/bash
# nvcc drops a kernel that nothing launches, and with it a call that nothing defines. We do if we must.
. "$(dirname "$0")/../lib.sh"

echo '__device__ int nowhere(); extern "C" __global__ void dead(int* out) { *out = nowhere(); }' >dead.cu
rdc alone dead
main_o
for name in gpu-ld gpu-nvcc; do
  quiet $name main.o alone.o dead.o -o app
  works app 'alone sm_90'
  quiet $name -shared alone.o dead.o -o libk.so
done
same 0 "$(device_links gpu-ld main.o alone.o dead.o -o app)"

c_from user 'void dead(int*); void* address(void) { return dead; }'
refused gpu-ld main.o user.o alone.o dead.o -o app
says 'nowhere()'
