#!/bin/bash
# The recipe for sccache, which must see an edit to host code alone and a change of architecture.

. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need sccache
SCCACHE_SERVER_PORT=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
export SCCACHE_SERVER_PORT SCCACHE_DIR=$SCRATCH/sccache SCCACHE_IDLE_TIMEOUT=30
follow sccache kernels.cu main.c Makefile
rm app main.o kernels.o
follow sccache
sccache --show-stats | has '^Cache hits +2$'
greets app

for value in 1 2; do
  printf '%s\n' '#ifndef __CUDA_ARCH__' "int value_$value;" '#endif' '__global__ void k() {}' >k.cu
  sccache gpu-cc -MD -c k.cu -o k.o
  nm k.o | has "value_$value"
done
CUDAARCHS=80 sccache gpu-cc -MD -c k.cu -o k.o
gpu-ld --gpu-inspect k.o | has 'code: *sm_80'
sccache --stop-server
