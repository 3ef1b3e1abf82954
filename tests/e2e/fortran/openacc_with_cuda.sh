#!/bin/bash
# With no flag, a CUDA caller and an OpenACC routine get both runtimes and both images.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
quiet gpu-ld main.o hand_over.o double_all.o -o app
offloads app app double_all
works app 'seed sm_90'
no_temporaries
