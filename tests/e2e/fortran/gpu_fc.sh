#!/bin/bash
# gpu-fc compiles and links a Fortran program that calls CUDA.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
rdc caller twice
quiet gpu-fc "$HERE/main.f90" caller.o twice.o -o app
works app 'answer sm_90'
