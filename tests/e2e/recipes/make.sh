#!/bin/bash
# The recipe for make.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

follow make kernels.cu main.c Makefile
greets app
