#!/bin/bash
# -Werror all-warnings holds for nvlink too.
. "$(dirname "$0")/../lib.sh"

echo '__device__ int f(int n) { volatile int a[4]; a[n & 3] = n; return n < 2 ? 1 : f(n - 1) + f(n - 2) + a[1]; }
  __global__ void k(int* p) { *p = f(*p); } int main() { k<<<1, 1>>>(0); }' >recursive.cu
rdc recursive
gpu-ld recursive.o -o app 2>&1 | has 'Stack size'
refused gpu-ld -arch=sm_90 -Werror all-warnings recursive.o -o app
has 'Stack size' <stderr
