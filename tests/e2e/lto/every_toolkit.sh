#!/bin/bash
# Each toolkit does LTO with the options that it has, and says nothing of them.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_OLDEST TEST_CUDA_12 TEST_CUDA_WHEELS
main_o -DBOTH
for variable in TEST_CUDA_OLDEST TEST_CUDA_12 TEST_CUDA_WHEELS; do
  use_toolkit "${!variable}"
  for name in caller second twice; do cu "$name" -ccbin /usr/bin/g++ -dc -gencode=arch=compute_90,code=lto_90; done
  link=(gpu-ld --gpu-toolkit="$CUDA" --gpu-cache=off main.o caller.o second.o twice.o)
  quiet "${link[@]}" -o app
  quiet "${link[@]}" --gpu-jobs=1 -o one
  cmp app one
  works app 'answer sm_90'
done
