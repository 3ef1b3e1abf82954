#!/bin/bash
# gcc's levels reach the host compiler, also those that nvcc does not know. The last one wins.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

need_time
check() {
  printf '%s\n' '#ifndef __CUDA_ARCH__' "#if !($1)" '#error wrong level' '#endif' '#endif' >k.cu
  quiet gpu-ld "${@:2}" -c k.cu
  nm k.o | has __fatbinwrap
}
check 'defined __OPTIMIZE__' -O
check 'defined __OPTIMIZE_SIZE__' -O2 -Os
check 'defined __FAST_MATH__' -Ofast
check '!defined __OPTIMIZE__' -O3 -O0
