#!/bin/bash
# A library's device link brings every member that it lists, as under gcc.
. "$(dirname "$0")/../lib.sh"

usual
rdc second
dlink dlink.o caller.o twice.o second.o
ar rcs libk.a caller.o twice.o second.o dlink.o
quiet gpu-ld main.o libk.a -o app
works app 'answer sm_90'
same 'answer second' "$(kernels)"
