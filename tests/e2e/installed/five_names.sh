#!/bin/bash
# An install has all five names, and each stands in for its own compiler.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/installed.sh"

need gfortran
for pair in gpu-ld:gcc gpu-cc:gcc gpu-c++:g++ gpu-fc:gfortran gpu-nvcc:nvcc; do
  same "$("${pair#*:}" --version | sed -n 1p)" "$("$PREFIX/bin/${pair%:*}" --version | sed -n 1p)"
done
