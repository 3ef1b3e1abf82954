#!/bin/bash
# An OpenACC member is offloaded when the link takes it, and adds nothing otherwise.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
ar rcs libloops.a double_all.o
quiet gpu-ld main.o hand_over.o -L. -lloops -o app
offloads app app double_all
works app 'seed sm_90'

rdc caller twice
plan '.commands[].argv[]' main.o caller.o twice.o -L. -lloops | lacks '^-f(openacc|offload)|(lib|-l)(gomp|gfortran)'
