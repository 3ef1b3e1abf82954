#!/bin/bash
# A Fortran source takes from an archive the CUDA members that it needs.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
rdc caller twice rival
ar rcs libk.a caller.o twice.o rival.o
quiet gpu-fc "$HERE/main.f90" -L. -lk -static-libgfortran -o app
needed app | lacks gfortran
works app 'answer sm_90'
