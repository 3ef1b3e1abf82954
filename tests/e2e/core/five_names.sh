#!/bin/bash
# Each of the five names links CUDA and stands for its own host driver.
. "$(dirname "$0")/../lib.sh"

need gfortran
usual
for pair in gpu-ld:gcc gpu-cc:gcc gpu-c++:g++ gpu-fc:gfortran gpu-nvcc:nvcc; do
  name=${pair%:*} host=${pair#*:}
  quiet "$name" main.o caller.o twice.o -o app
  works app 'answer sm_90'
  same "$("$host" --version | sed -n 1p)" "$("$name" --version | sed -n 1p)"
done
