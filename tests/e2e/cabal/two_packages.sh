#!/bin/bash
# One package's kernel uses another's device function and variable, statically and with -dynamic.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
cuda_package tally tally 'exposed-modules: Tally'
echo 'module Tally where' >tally/Tally.hs
cuda_package kernels audit 'exposed-modules: Kernels' 'build-depends: tally'
for way in --disable-executable-dynamic --enable-executable-dynamic; do
  build $way
  works program 'audit sm_90' 'set sm_90'
  same 1 "$(grep -c '^image' seen)"
done
