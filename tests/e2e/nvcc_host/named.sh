#!/bin/bash
# nvcc's host compiler is the first that is named: by option, by nvcc's variables, by CMake's.
. "$(dirname "$0")/../lib.sh"

need_time
for name in option ccbin append prepend cmake; do
  script $name/gcc "touch '$PWD/$name/used'" "exec $(command -v g++) \"\$@\""
done
chosen() {
  rm -f ./*/used
  quiet gpu-ld --gpu-arch=90-real -c "$SRC/twice.cu" "$@"
  dirname ./*/used | xargs basename -a
}

export CUDAHOSTCXX="$PWD/cmake/gcc -O2"
same cmake "$(chosen)"
export NVCC_PREPEND_FLAGS=" -ccbin=$PWD/prepend/gcc -DFACTOR=3" NVCC_APPEND_FLAGS="--compiler-bindir $PWD/append"
same append "$(chosen)"
gpu-ld -E "$SRC/twice.cu" | has 'x \* 3'
export NVCC_CCBIN=$PWD/ccbin/gcc
same ccbin "$(chosen)"
same option "$(chosen --gpu-host=option/gcc)"

gpu-ld --explain -c "$SRC/twice.cu" | has "ccbin/gcc +\(NVCC_CCBIN names it\)"
# The link keeps its own host.
main_o
rdc caller
same gcc "$(plan '.commands[-1].argv[0]' main.o caller.o "$SRC/twice.cu" --gpu-arch=sm_90)"

unset NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS
same 'it is the host compiler' "$(NVCC_CCBIN=gpu-cc CUDAHOSTCXX=gpu-c++ plan .nvcc_host.reason -c "$SRC/twice.cu")"
NVCC_CCBIN=g++-none refused gpu-ld -c "$SRC/twice.cu"
says g++-none NVCC_CCBIN
