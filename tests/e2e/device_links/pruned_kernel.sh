#!/bin/bash
# A device link that dropped an unlaunched kernel is right, until C code names that kernel.
. "$(dirname "$0")/../lib.sh"

rdc exported
dlink dlink.o exported.o

main_o -Drun=run_second
quiet gpu-ld main.o dlink.o exported.o -o app
works app 'from_cuda sm_90'

main_o
c_o launcher
quiet gpu-ld main.o launcher.o dlink.o exported.o -o app
works app 'from_c sm_90'

# One from PTX would stay, were it not for that.
cu exported -dc -gencode=arch=compute_90,code=compute_90
dlink dlink.o exported.o
warns gpu-ld main.o launcher.o dlink.o exported.o -o app
says dlink.o from_c
works app 'from_c sm_90'
