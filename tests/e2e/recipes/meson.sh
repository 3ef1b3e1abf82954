#!/bin/bash
# The recipe for Meson.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need meson ninja
follow Meson kernels.cu main.c meson.build gpu-ld.ini
greets build/app
