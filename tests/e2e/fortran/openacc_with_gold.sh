#!/bin/bash
# gold keeps the offload image.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
quiet gpu-ld -fuse-ld=gold main.o hand_over.o double_all.o -o app
offloads app app double_all
works app 'seed sm_90'
