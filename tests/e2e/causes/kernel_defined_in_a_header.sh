#!/bin/bash
# Two whole-program objects define one kernel, which the host linker sees as two functions defined twice.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need ld.gold ld.lld mold
source_of first 'LINKAGE __global__ void answer(int* p) { *p = 42; }' "$RUN"
source_of second 'LINKAGE __global__ void answer(int* p) { *p = 42; }'
main_o
whole first -DLINKAGE=
whole second -DLINKAGE=
all_linkers_say 'the kernel answer(int*) is defined in each of first.o and second.o' 'mark it static' \
  -- gpu-ld main.o first.o second.o -o app

whole first -DLINKAGE=static
quiet gpu-ld main.o first.o second.o -o app
works app '_Z6answerPi sm_90'
