#!/bin/bash
# -flto inlines device code across files. Its objects keep their machine code, for nvcc and for -fno-lto.
. "$(dirname "$0")/../lib.sh"

need_time
functions() {
  objcopy -O binary -j .nv_fatbin "$1" image
  grep -aoE '\.text\.[a-zA-Z0-9_]+' image | sort -u | xargs
}
main_o -flto
quiet gpu-ld --gpu-arch=sm_90 -O2 -flto=auto -c "$SRC"/{caller,twice}.cu
gpu-ld --gpu-inspect twice.o | has 'sm_90 .*' lto_90 compute_90

ar rcs libk.a twice.o
quiet gpu-ld -O2 -flto main.o caller.o libk.a -o app
same .text.answer "$(functions app)"
works app 'answer sm_90'

quiet gpu-ld -fno-lto caller.o twice.o -flto -fno-lto "$SRC/main.c" -o app
same '.text._Z5twicei .text.answer' "$(functions app)"
works app 'answer sm_90'

# As nvcc, it waits for -dlto.
main_o
gpu-nvcc -arch=sm_90 main.o caller.o twice.o -o app
same '.text._Z5twicei .text.answer' "$(functions app)"
dlink linked.o caller.o twice.o
g++ main.o caller.o twice.o linked.o -L"$CUDA_LIB" -lcudart_static -o app
works app 'answer sm_90'

quiet gpu-ld -flto -fPIC -shared "$SRC"/{caller,twice}.cu --gpu-arch=sm_90 -o libk.so
quiet gpu-ld main.o -L. -lk -o app
works app 'answer sm_90'

# With no architecture named, and no GPU, it is nvcc's default.
gpu-ld -flto -c "$SRC/twice.cu"
gpu-ld -flto -fno-lto -c "$SRC/twice.cu" -o plain.o
same "$(targets plain.o)" "$(targets twice.o)"
gpu-ld --gpu-inspect twice.o | has lto_
gpu-ld --gpu-inspect plain.o | lacks lto_
