#!/bin/bash
# Whoever linked it, stripped or not, compressed or not, a good program or library passes.
. "$(dirname "$0")/../lib.sh"

usual
gpu-ld main.o caller.o twice.o -o ours
gpu-ld --gpu-compress main.o caller.o twice.o -o compressed
gpu-ld --gpu-lenient -static main.o caller.o twice.o -o static 2>/dev/null
gpu-ld -shared caller.o twice.o -o libours.so
nvcc -arch=sm_90 main.o caller.o twice.o -o theirs
nvcc -arch=sm_90 -shared caller.o twice.o -o libtheirs.so
strip ours -o stripped
for file in ours compressed static libours.so theirs libtheirs.so stripped; do
  gpu-ld --gpu-inspect --gpu-arch=sm_90 $file >report || fail "$file: $(cat report)"
  has answer sm_90 "$CUDA_VERSION" <report
  lacks 'still needed' <report
done
