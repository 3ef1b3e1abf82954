#!/bin/bash
# Objects of clang's new offload driver are linked by clang, with the tools of the chosen toolkit.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

need "$CLANG"
clang_cu caller --offload-new-driver
clang_cu twice --offload-new-driver
main_o
gpu-ld --gpu-host="$CLANG" --gpu-toolkit="$CUDA" main.o caller.o twice.o -o app
works app 'answer sm_90'
