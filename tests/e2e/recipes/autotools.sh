#!/bin/bash
# The recipe for autotools and libtool.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need autoreconf automake libtoolize
follow 'Autotools and libtool' kernels.cu main.c configure.ac Makefile.am

# ./app is libtool's wrapper script.
cp -P .libs/libkernels.so* .
greets .libs/app
./app | greeted
