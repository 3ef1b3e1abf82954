#!/bin/bash
# A source compiled in the link, with the user's own -fopenacc, gets the other offload flags.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
quiet gpu-fc -O2 -fopenacc main.o hand_over.o "$HERE/double_all.f90" -o app
offloads app app double_all
works app 'seed sm_90'
