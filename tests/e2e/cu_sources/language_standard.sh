#!/bin/bash
# -std takes gcc's spellings for C++, and a standard for C leaves the .cu source alone.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

need_time
echo 'static_assert(__cplusplus == WANT, ""); consteval int one() { return 1; }' >new.cu
quiet gpu-ld -std=gnu++20 -DWANT=202002L -c new.cu

echo 'static_assert(__cplusplus == 201402L, "");' >old.cu
quiet gpu-ld -std=c++14 -c old.cu

kernel_source k.cu
echo '_Static_assert(__STDC_VERSION__ == 201112L, "");' >c11.c
gpu-ld -std=c11 "$SRC/main.c" c11.c k.cu -o app
works app 'alone sm_90'
