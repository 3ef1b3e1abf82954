#!/bin/bash
# A host compiler that calls gpu-ld, as mpicxx does with MPICH_CXX=gpu-c++, neither loops nor links twice.
. "$(dirname "$0")/../lib.sh"

need_time
usual
# shellcheck disable=SC2016
script script 'exec gpu-c++ "$@"'
gcc -x c - -o program <<<'#include <unistd.h>
  int main(int argc, char** argv) { return execvp(argv[0] = "gpu-c++", argv); }'
export GPU_LD_CACHE=off
for host in "$PWD"/{script,program}; do
  same 1 "$(GPU_LD_HOST_CXX=$host device_links timeout 60 gpu-c++ main.o caller.o twice.o -o app)"
  works app 'answer sm_90'
  same 1 "$(device_links timeout 60 gpu-ld -arch=sm_90 -ccbin "$host" main.o "$SRC/caller.cu" twice.o -o app)"
  works app 'answer sm_90'
done

GPU_LD_HOST=gpu-cc refused gpu-ld main.o caller.o twice.o -o app
says 'leads back to gpu-ld'
