#!/bin/bash
# Needs that only a full script expresses are learnt, from the linker if need be.
. "$(dirname "$0")/../lib.sh"

usual
rdc second rival leaf
ar rcs libk.a caller.o twice.o second.o rival.o
cat >table.ld <<'END'
EXTERN(run_second)
INPUT(libk.a)
SECTIONS { .table : { KEEP(*(.table)) } } INSERT AFTER .data;
END
quiet gpu-ld main.o -T table.ld libk.a -o app
works app 'answer sm_90' 'second sm_90'

echo 'alias = run_second;' >alias.ld
quiet gpu-ld main.o alias.ld libk.a -o app
works app 'answer sm_90' 'second sm_90'

# A member that must be compiled first is, also when it is the linker that names it.
cu second -dc -arch=sm_90 -Xcompiler -fPIC,-flto,-ffat-lto-objects
ar rcs liblto.a caller.o twice.o second.o
quiet gpu-ld main.o alias.ld liblto.a -o app
works app 'answer sm_90' 'second sm_90'
