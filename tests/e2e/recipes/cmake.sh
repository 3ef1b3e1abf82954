#!/bin/bash
# The recipe for CMake.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

follow CMake kernels.cu main.c CMakeLists.txt
greets build/app
