#!/bin/bash
# With gcc 15, a backslash in a response file can make gpu-ld read its line a second time. gpu-nvcc must then
# still know which nvcc compiles the sources of its link, and -ccbin gpu-c++ must still be passed over.
. "$(dirname "$0")/../lib.sh"

rdc caller
main_o
cp "$SRC/twice.cu" .
# shellcheck disable=SC2016
script new/g++ 'for word; do [ "$word" != -dumpversion ] || exec echo 15; done' "exec $(command -v g++) \"\$@\""
PATH=$PWD/new:$PATH
# gcc 15 keeps this backslash and gcc 14 drops it. The link succeeds either way.
printf '%s\n' "-rpath '/no\\where'" >linker_options

quiet gpu-nvcc -arch=sm_90 -rdc=true main.o caller.o twice.cu -Xlinker @linker_options -o app
works app 'answer sm_90'

gpu-c++ --explain=json -ccbin gpu-c++ -arch=sm_90 -c twice.cu -Xlinker @linker_options >plan.json
same 'it is the host compiler' "$(jq -r .nvcc_host.reason plan.json)"
