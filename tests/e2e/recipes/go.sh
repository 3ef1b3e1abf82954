#!/bin/bash
# The recipe for Go.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need go
export GOCACHE=$SCRATCH/go GOPROXY=off
follow Go kernels.cu kernels.cu.c go.mod main.go
greets app

sed -i s/hello/edited/ kernels.cu
CC=gpu-cc go build
registers app 'edited sm_90'

follow 'Behind a build tag' tagged/on.go tagged/off.go tagged/hello.cu.c
greets with
./without 2>&1 | has '^no CUDA$'
