#!/bin/bash
# A cross link for aarch64 takes that target's libraries, and the program registers its kernels
# under qemu.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

need aarch64-linux-gnu-g++
cross_toolkit
for name in caller twice nested; do cross_rdc $name; done
aarch64-linux-gnu-gcc -c "$SRC/main.c"
aarch64-linux-gnu-ar rcs libk.a twice.o

quiet gpu-ld main.o caller.o libk.a -o app
readelf -h app | has AArch64
registers app 'answer sm_90'

quiet gpu-ld --gpu-cudart=shared main.o nested.o -o app
run_path app | has sbsa-linux
registers app 'parent sm_90' 'child sm_90'

quiet gpu-ld -r --gpu-seal caller.o libk.a -o sealed.o
quiet gpu-ld main.o sealed.o -o app
registers app 'answer sm_90'
