#!/bin/bash
# The recipes for any build, and for options in the source.

. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

export XDG_DATA_HOME=$SCRATCH/data
follow 'Any build' kernels.cu main.c nvcc.mk
greets app

follow 'Options in the source' each.cu
gpu-ld --gpu-inspect each.o | has 'sm_80.*sm_90'
