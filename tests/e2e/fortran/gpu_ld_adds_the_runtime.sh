#!/bin/bash
# gpu-ld adds libgfortran for a Fortran object, and for a Fortran source.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
rdc caller twice
fortran_main
quiet gpu-ld main.o caller.o twice.o -o app
works app 'answer sm_90'
quiet gpu-ld main.f90 caller.o twice.o -o from_source
works from_source 'answer sm_90'
