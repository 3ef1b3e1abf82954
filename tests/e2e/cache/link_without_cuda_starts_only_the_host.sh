#!/bin/bash
# It looks for no toolkit and makes no temporary folder: gpu-ld becomes gcc.
. "$(dirname "$0")/../lib.sh"

c_from plain 'int main(void) { return 0; }'
gpu-ld plain.o -lm -o app
LSAN_OPTIONS=detect_leaks=0 strace -qq -z -e trace=%process,%file -o trace gpu-ld plain.o -lm -o app
has '^execve\("[^"]*gcc' <trace
sed '/^execve("[^"]*gcc/,$d' trace | lacks '^(clone|fork|vfork|mkdir)|nvcc'
