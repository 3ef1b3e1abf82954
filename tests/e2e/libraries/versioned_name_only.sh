#!/bin/bash
# A library with no unversioned link, as in the wheels, is found too.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

own_toolkit
stand_in "$LIB/libcusparse.so.12" cusparseCreate
rm "$LIB/libcusparse.so"
user_of cusparseCreate
quiet gpu-ld user.o -o app
exits_with 2 ./app
