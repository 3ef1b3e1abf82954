#!/bin/bash
# The overlay has the toolkit's shape, can be made by many at once, and is mended.
. "$(dirname "$0")/../lib.sh"

. "$TOOLS/toolkits.sh"

export XDG_DATA_HOME=$SCRATCH/data
mirror first
for i in 1 2 3 4 5 6; do gpu-ld --gpu-toolkit=first --gpu-print=overlay >"path$i" & done
wait
overlay=$(sort -u path?)
ls "$overlay"/{include/cuda.h,lib64/libcudart.so,targets/*/lib/libcudart_static.a,bin/ptxas,nvvm/libdevice}
same '' "$(find "$overlay" -name '*.tmp')"
same "$PWD/first" "$(CUDA_HOME=$overlay gpu-ld --gpu-print=root)"
same "$overlay" "$(gpu-ld --gpu-toolkit="$overlay" --gpu-print=overlay)"

# A build folder that has recorded its nvcc keeps the toolkit too.
usual
link=("$overlay/bin/nvcc" main.o caller.o twice.o -o app)
"${link[@]}" --explain | has "CUDA .* in $PWD/first"

rm "$overlay/include" "$overlay/bin/g++"
gpu-ld --gpu-toolkit=first --gpu-print=overlay
ls "$overlay"/{include/cuda.h,bin/g++}

rm -r first
quiet "${link[@]}"
works app 'answer sm_90'
ls "$overlay/include/cuda.h"
