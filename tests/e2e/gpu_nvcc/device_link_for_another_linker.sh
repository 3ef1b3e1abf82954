#!/bin/bash
# CMake's way: -dlink, and then a linker that knows nothing of gpu-ld.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
rdc caller twice exported
main_o
c_o launcher
ar rcs libk.a twice.o
runtime=(-L"$CUDA_LIB" -lcudadevrt -lcudart_static)
dlink_line=(gpu-nvcc -forward-unknown-to-host-compiler -O3 -DNDEBUG -Wall -fPIC -Xcompiler=-fPIC -shared -dlink
  '--generate-code=arch=compute_90,code=[compute_90,sm_90]' -lcudadevrt -lcudart_static -lrt -lpthread -ldl)
same 1 "$(device_links "${dlink_line[@]}" caller.o libk.a -o linked.o)"
same 0 "$(device_links "${dlink_line[@]}" caller.o libk.a -o linked.o)"
for linker in bfd gold lld mold; do
  quiet g++ -fuse-ld="$linker" -Wl,--gc-sections main.o caller.o linked.o libk.a "${runtime[@]}" -o app
  works app 'answer sm_90'
done
quiet g++ -shared caller.o linked.o libk.a "${runtime[@]}" -o libboth.so
quiet g++ main.o -L. -lboth -o through-library
works through-library 'answer sm_90'

# The host's code is out of sight, so a kernel that no module launches stays.
quiet "${dlink_line[@]}" exported.o -o linked.o
quiet g++ main.o launcher.o exported.o linked.o "${runtime[@]}" -o from-c
works from-c 'from_c sm_90'

# Unless it cannot be linked, and nvcc would drop it.
echo 'extern __device__ int absent(); __global__ void dead(int* p) { *p = absent(); }' >dead.cu
rdc dead
quiet "${dlink_line[@]}" caller.o dead.o libk.a -o linked.o
quiet g++ main.o caller.o dead.o linked.o libk.a "${runtime[@]}" -o app
works app 'answer sm_90'
