#!/bin/bash
# A shared library holds its own offload image.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
# gcc 12's table of offloaded functions is not position-independent, and ld warns about that.
gpu-ld -shared hand_over.o double_all.o -o libloops.so 2>stderr
lacks '^gpu-ld: ' <stderr
gcc main.o -L. -lloops -o app
offloads app libloops.so double_all
works app 'seed sm_90'
