#!/bin/bash
# Every linker ends up with the C name defined as the C++ function.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
rdc mangled
main_o
for linker in bfd gold lld mold; do
  quiet gpu-ld --gpu-extern-c -fuse-ld=$linker -Wl,--gc-sections main.o mangled.o -o app
  works app 'alone sm_90'
done
