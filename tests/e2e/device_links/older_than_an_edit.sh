#!/bin/bash
# An edit of any kind reaches the program, though the device link on the line was made before it.
. "$(dirname "$0")/../lib.sh"

need_time
cat >k.cu <<'END'
#include "launch.cuh"
__device__ int value = EDIT == 1 ? 41 : 42;
template <class T> __global__ void answer(T* out) { *out = value - (EDIT == 2); }
extern "C" int run() { return LAUNCH(answer); }
END
main_o
image() { registered "$1" | grep '^image'; }
cu k -dc -arch=sm_90 -DEDIT=0
mv k.o new.o
gpu-ld main.o new.o -o fresh
for edit in 1 2; do
  cu k -dc -arch=sm_90 -DEDIT=$edit
  dlink by_nvcc.o k.o
  gpu-ld -dlink k.o -o by_us.o
  for old in by_nvcc.o by_us.o; do
    gpu-ld main.o new.o $old -o app 2>stderr
    same "$(image fresh)" "$(image app)"
    works app
  done
  ld -r new.o by_nvcc.o -o merged.o
  gpu-ld main.o merged.o -o app 2>stderr
  same "$(image fresh)" "$(image app)"
done

# Nothing is checked or replaced if the user says so.
for option in --gpu-no-device-link -nodlink; do
  same 0 "$(device_links gpu-ld $option main.o new.o by_nvcc.o -o app)"
  [ "$(image fresh)" != "$(image app)" ] || fail "$option did not leave the device link alone"
done
