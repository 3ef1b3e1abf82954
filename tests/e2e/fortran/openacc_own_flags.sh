#!/bin/bash
# The user's own offload flags win.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
gpu-ld -foffload-options=nvptx-none=-misa=sm_75 main.o hand_over.o double_all.o -o app
strings app | has '^\.target sm_75'

gpu-ld -foffload=disable main.o hand_over.o double_all.o -o on_host
strings on_host | lacks '\.entry double_all'
registers on_host 'seed sm_90'
