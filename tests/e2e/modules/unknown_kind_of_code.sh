#!/bin/bash
# An entry of a kind that gpu-ld does not know reaches nvlink and the program, and is named.
. "$(dirname "$0")/../lib.sh"

usual
cu twice -dc -arch=sm_90
python3 "$TOOLS/edit_fatbin.py" kind twice.o 512
quiet gpu-ld --gpu-keep=kept main.o caller.o twice.o -o app
registers app 'answer sm_90'
for file in app kept/*module2.o; do grep -qaP '\x00\x02\x01\x01\x60\x00\x00\x00' "$file"; done
gpu-ld --gpu-inspect app | has 'an unknown kind of code \(0x200\)'

rdc twice
python3 "$TOOLS/edit_fatbin.py" kind twice.o 512
refused gpu-ld main.o caller.o twice.o -o app
says twice.o 'an unknown kind of code (0x200)'
