#!/bin/bash
# For a rule without +, make 4.3 and older name the jobserver's descriptors and close them. Their numbers
# may by now belong to other files, which must be neither read nor written.
. "$(dirname "$0")/../lib.sh"
. "$HERE/parallel.bash"

export GPU_LD_CACHE=off
printf 'app:\n\tgpu-ld main.o caller.o twice.o -o app\n' >Makefile
quiet timeout 60 make -s -j3
works app 'answer sm_75 sm_80 sm_86 sm_90'

echo precious >file
exec 3<file
exec 4>>file
MAKEFLAGS=' -j3 --jobserver-auth=3,4' quiet timeout 60 gpu-ld main.o caller.o twice.o -o app
same precious "$(cat <&3)"
