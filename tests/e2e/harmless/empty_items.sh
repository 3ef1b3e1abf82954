#!/bin/bash
# An empty item in a list is an item, as it is to gcc.
. "$(dirname "$0")/../lib.sh"

usual
# Were the empty run path dropped, the option would take the object for its value.
quiet gpu-ld main.o caller.o -Wl,-rpath, twice.o -o app
works app 'answer sm_90'
quiet gpu-ld main.o -Wl,-rpath,,caller.o,twice.o --gpu-cudart=shared -o app
works app 'answer sm_90'

ar rcs libk.a caller.o twice.o
LIBRARY_PATH=/nowhere: quiet gpu-ld main.o -lk -o app
works app 'answer sm_90'

LD_RUN_PATH=/one::/two quiet gpu-ld main.o libk.a --gpu-cudart=shared -o app
readelf -d app | has '\[/one::/two:/'
