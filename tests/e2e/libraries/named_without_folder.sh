#!/bin/bash
# A toolkit library that the line names is found without -L, wherever it stands.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

own_toolkit
stand_in "$LIB/libcufft.so.12" cufftPlan1d
user_of cufftPlan1d
quiet gpu-ld user.o -lcufft -o app
exits_with 2 ./app
quiet gpu-ld -Wl,--as-needed -lcufft user.o -o app
exits_with 2 ./app
