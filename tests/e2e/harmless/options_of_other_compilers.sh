#!/bin/bash
# With a host that is neither gcc nor clang no option is nvcc's, and with those none that they have.
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib.sh"

script ifx 'echo "$@" >got'
: >a.f90
for option in -ftz -keep '-arch sm_90' -fmad=false; do
  # shellcheck disable=SC2086
  gpu-ld ./ifx $option -O2 -c a.f90
  same "$option -O2 -c a.f90" "$(<got)"
done
GPU_LD_HOST_FC=./ifx gpu-fc -ftz -c a.f90
same '-ftz -c a.f90' "$(<got)"

echo '#if __has_include(<fatbinary_section.h>)
found
#endif' >probe.c
gpu-ld -nostdinc -I. -E -ftz=true probe.c | has '^found$'
gpu-ld -nostdinc -I. -E -Wno-deprecated-gpu-targets probe.c | lacks '^found$'
