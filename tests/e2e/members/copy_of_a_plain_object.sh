#!/bin/bash
# A module that is both loose and in archives is linked once.
. "$(dirname "$0")/../lib.sh"

usual
ar rcs libk.a caller.o twice.o
cp libk.a libcopy.a
quiet gpu-ld main.o caller.o libk.a libcopy.a libk.a -o app
works app 'answer sm_90'
same 'caller.o libk.a(twice.o)' "$(modules main.o caller.o libk.a libcopy.a libk.a)"
