#!/bin/bash
# A wrong device link that ld -r merged with its modules is replaced, with a warning.
. "$(dirname "$0")/../lib.sh"

usual
dlink dlink.o -arch=sm_80 caller.o twice.o 2>/dev/null
ld -r dlink.o caller.o twice.o -o merged.o
warns gpu-ld main.o merged.o -o app
says 'not using the device link in merged.o' sm_80
works app 'answer sm_90'
