#!/bin/bash
# Our options after -Wl outlive a later -wrapper, and never reach the linker.

. "$(dirname "$0")/../lib.sh"

rdc_for '80 90' caller twice
main_o
objects=(main.o caller.o twice.o)
quiet gcc "${objects[@]}" -wrapper gpu-ld -Wl,--gpu-cudart=shared -wrapper gpu-ld -o app
needed app | has libcudart.so
works app 'answer sm_80 sm_90'
quiet gcc "${objects[@]}" -Wl,--gpu-cudart=shared -wrapper gpu-ld,--gpu-cudart=static -o app
needed app | lacks libcudart.so

same '["sm_80","sm_90"]' "$(plan .targets main.o -Wl,--gpu-arch=sm_80,sm_90,caller.o twice.o)"
same '["sm_80"]' "$(plan .targets "${objects[@]}" -Xlinker --gpu-arch -Xlinker sm_80)"
gcc -wrapper gpu-ld "${objects[@]}" -Wl,--explain -o unmade | has '^Modules'
test ! -e unmade

# A program of the same project may have no CUDA at all.
c_from plain 'int main(void) { return 0; }'
gcc plain.o -Wl,-z,now -o by-gcc
quiet gcc -wrapper gpu-ld plain.o -Wl,-z,now,--gpu-cudart=shared -o behind
quiet gpu-ld plain.o -Wl,--gpu-cudart=shared,-z,now -o in-place
cmp by-gcc behind
cmp by-gcc in-place
