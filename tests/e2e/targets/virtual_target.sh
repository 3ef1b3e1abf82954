#!/bin/bash
# A virtual target alone would give an empty image, so it is made real.
. "$(dirname "$0")/../lib.sh"

cu alone -dc -arch=sm_90
main_o
quiet gpu-ld --gpu-arch=compute_90 main.o alone.o -o app
works app 'alone sm_90'
