#!/bin/bash
# What -E prints changes with all that the object depends on, and with nothing else.

. "$(dirname "$0")/../lib.sh"

printf '%s\n' '#ifndef __CUDA_ARCH__' '#include "host.h"' '#elif __CUDA_ARCH__ == 800' '#include "old.h"' '#endif' >k.cu
echo 'int a;' | tee host.h >old.h
digest() { gpu-cc --gpu-arch=sm_80,sm_90 -E k.cu "$@" | sha1sum; }
same "$(digest)" "$(digest | tee digests)"
for header in host.h old.h; do
  echo 'int b;' >>$header
  digest >>digests
done
need_folder TEST_CUDA_WHEELS
for change in --gpu-arch=sm_80,sm_86,sm_90 -DONLY_HOST -wrapper\ gpu-ld,--use_fast_math "--gpu-toolkit=$TEST_CUDA_WHEELS"; do
  read -ra words <<<"$change"
  digest "${words[@]}" >>digests
done
same 7 "$(sort -u digests | wc -l)"

gpu-cc -E -P -MMD -MF k.d k.cu | lacks '^# '
has '^k.o:' host.h <k.d

# gpu-nvcc prints what nvcc does, except to a compiler cache.
cmp <(nvcc -E k.cu) <(gpu-nvcc -E k.cu)
export CCACHE_DIR=$SCRATCH/ccache
for name in first second; do
  echo "int $name;" >host.h
  ccache gpu-nvcc -c k.cu -o k.o
  nm k.o | has " $name$"
done
ccache gpu-nvcc -c k.cu -o k.o
ccache --print-stats | has $'^preprocessed_cache_hit\t1$'
