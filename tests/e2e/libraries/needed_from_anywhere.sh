#!/bin/bash
# The need may come from a source, a member or -u, and the output may be a shared library.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

own_toolkit
stand_in "$LIB/libcurand.so.10" curandCreateGenerator
function_calling main curandCreateGenerator >user.c
quiet gpu-ld user.c -o app
exits_with 2 ./app

static_stand_in libinner.a inner curandCreateGenerator
user_of inner
quiet gpu-ld user.o libinner.a -o app
exits_with 3 ./app

quiet gpu-ld -shared -u inner libinner.a -o libouter.so
gcc user.o ./libouter.so -o app
exits_with 3 ./app

user_of
quiet gpu-ld user.o -Wl,--require-defined=curandCreateGenerator,--no-as-needed -o app
