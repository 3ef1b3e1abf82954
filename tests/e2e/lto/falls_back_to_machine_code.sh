#!/bin/bash
# What links without LTO still links with it: when the modules' flags differ, with a module for the debugger,
# and with no libnvvm.
. "$(dirname "$0")/../lib.sh"

. "$TOOLS/toolkits.sh"

both=(-dc '-gencode=arch=compute_90,code=[sm_90,lto_90]')
main_o
cu caller "${both[@]}"
cu twice "${both[@]}" --use_fast_math
for _ in miss hit; do
  warns gpu-ld main.o caller.o twice.o -o app
  says 'device LTO failed' ftz
  works app 'answer sm_90'
done

# An error that has nothing to do with LTO is told as usual.
refused gpu-ld main.o caller.o -o app
says 'twice(int)'
lacks LTO <stderr

cu twice -dc -arch=sm_90 -G
gpu-ld main.o caller.o twice.o -o app
works app 'answer sm_90'

cu twice "${both[@]}"
own_toolkit
rm -f cuda/nvvm "$LIB"/libnvvm.so*
quiet gpu-ld main.o caller.o twice.o -o app
works app 'answer sm_90'
