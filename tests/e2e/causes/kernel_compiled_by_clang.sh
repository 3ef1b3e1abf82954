#!/bin/bash
# clang gives a kernel another host symbol than nvcc and plain C++ do.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"
. "$TOOLS/toolkits.sh"

need "$CLANG"
clang_cu twice --no-offload-new-driver
export CUDA_HOME=$CUDA
echo '__global__ void fill(int* p) { *p = 1; }' >fill.cu
"$CLANG" -c -w -fPIC --cuda-path=clang-cuda --offload-arch=sm_90 fill.cu
cxx_from user 'void fill(int*); auto* named = fill; int main() {}'
refused gpu-ld user.o fill.o -o app
says 'user.o needs fill(int*), which fill.o defines under another symbol' 'fill.o was compiled as CUDA by clang'
whole fill
quiet gpu-ld user.o fill.o -o app
registers app '_Z4fillPi sm_90'
