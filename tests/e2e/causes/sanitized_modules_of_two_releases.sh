#!/bin/bash
# Modules with a sanitizer's checks must come from one release. nvlink's complaint about the sanitizer's own
# functions follows from that, and gets no cause.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need_folder TEST_CUDA_WHEELS
[ "$CUDA_VERSION" = 13.0 ] || missing 'CUDA 13.0 on PATH, beside a later release'
main_o
module twice -sanitize memcheck
use_toolkit "$TEST_CUDA_WHEELS"
module caller --fdevice-sanitize=memcheck
refused gpu-ld --gpu-toolkit="$CUDA" main.o caller.o twice.o -o app
says "CUDA 13.0 in twice.o; CUDA $CUDA_VERSION in caller.o"
never_says __cuda_

module twice --fdevice-sanitize=memcheck
quiet gpu-ld --gpu-toolkit="$CUDA" main.o caller.o twice.o -o app
registers app 'answer sm_90'
