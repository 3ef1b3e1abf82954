#!/bin/bash
# The name of the toolkit folder does not pass through -Wl, which would split it.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

mirror a,b
stand_in "$LIB/libcublas.so.13" cublasCreate_v2
user_of cublasCreate_v2
quiet gpu-ld --gpu-toolkit=a,b user.o -o app
exits_with 2 ./app
