#!/bin/bash
# An edit of a source or of a listed header reaches the program by itself.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
build
sed -i s/answer/edited/ kernels/cbits/caller.cu.c
build
works program 'edited sm_90'

echo '#define edited renamed' >>kernels/cbits/launch.cuh
build
works program 'renamed sm_90'
lacks edited <seen
