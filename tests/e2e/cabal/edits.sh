#!/bin/bash
# An edit of a listed file reaches the program by itself, and one of a header as the recipe says.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
build
sed -i s/answer/edited/ kernels/cbits/caller.cu.c
build
works program 'edited sm_90'

echo '#define edited renamed' >>kernels/cbits/launch.cuh
touch kernels/cbits/*.cu.c
build
works program 'renamed sm_90'
lacks edited <seen
