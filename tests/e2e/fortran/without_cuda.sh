#!/bin/bash
# Without CUDA, gpu-fc is gfortran, and gpu-ld is gcc, which adds no libgfortran.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
echo "print *, 'plain'; end" >plain.f90
gfortran -c plain.f90
gfortran plain.o -o expected
quiet gpu-fc plain.o -o app
cmp expected app

refused gpu-ld plain.o -o app
has 'undefined.*_gfortran_' <stderr
