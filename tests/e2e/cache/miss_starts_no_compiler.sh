#!/bin/bash
# A device link compiles nothing, not even the questionnaire that nvcc gives its host compiler.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_OLDEST TEST_CUDA_WHEELS
usual
for toolkit in "$CUDA" "$TEST_CUDA_OLDEST" "$TEST_CUDA_WHEELS"; do
  use_toolkit "$toolkit"
  NVCC_CCBIN=/usr/bin/g++ rdc caller twice
  same 1 "$(device_links gpu-ld --gpu-toolkit="$toolkit" main.o caller.o twice.o -o app)"
  lacks 'execve\("[^"]*/(cc1|cc1plus|as|cicc)"' <trace
  works app 'answer sm_90'
done
