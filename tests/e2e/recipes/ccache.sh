#!/bin/bash
# The recipe for ccache.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

export CCACHE_DIR=$SCRATCH/ccache
follow ccache kernels.cu main.c Makefile

rm app main.o kernels.o
follow ccache
ccache --print-stats | has $'^direct_cache_hit\t1$' $'^preprocessed_cache_hit\t1$'
greets app
