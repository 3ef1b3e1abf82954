#!/bin/bash
# A toolkit counts for what it is, not for where or when it was installed. Its programs are read once, not
# for each link.
. "$(dirname "$0")/../lib.sh"

usual
for copy in one 'second copy'; do
  mkdir -p "$copy"/{bin,lib64}
  cp -rL "$CUDA"/bin/{crt,nvcc,nvcc.profile,nvlink,fatbinary} "$copy/bin"
  cp "$CUDA_LIB"/libcud{adevrt,art_static}.a "$copy/lib64"
done
touch -d 2001-01-01 one/bin/*
gpu-ld --gpu-toolkit=one main.o caller.o twice.o -o app
same 0 "$(device_links gpu-ld --gpu-toolkit='second copy' --gpu-host=g++ main.o caller.o twice.o -o other)"
same 0 "$(device_links gpu-ld --gpu-toolkit='second copy' main.o caller.o twice.o -o app)"
gpu-ld --gpu-toolkit='second copy' --gpu-cache=off main.o caller.o twice.o -o uncached
cmp app uncached
works app 'answer sm_90'

LSAN_OPTIONS=detect_leaks=0 strace -qq -e trace=openat -o opened gpu-ld --gpu-toolkit=one main.o caller.o twice.o -o app
has twice.o <opened
lacks bin/nvlink <opened

# Of the same size and time, only another file would be the same nvlink.
cp -a one third
printf '\1' | dd of=third/bin/nvlink bs=1 seek=15 conv=notrunc status=none
touch -d 2001-01-01 third/bin/nvlink
same 1 "$(device_links gpu-ld --gpu-toolkit=third main.o caller.o twice.o -o app)"
