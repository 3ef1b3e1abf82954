#!/bin/bash
# The installer also has stubs of cuBLAS and the others. The run path leads to the real library.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

own_toolkit
stand_in "$LIB/libcublas.so.13" cublasCreate_v2
cp "$LIB/libcublas.so.13" "$LIB/stubs/libcublas.so"
user_of cublasCreate_v2
for option in -O -L"$LIB/stubs"; do
  quiet gpu-ld user.o "$option" -lcublas -o app
  same "$LIB" "$(realpath "$(run_path app)")"
  exits_with 2 ./app
done
