#!/bin/bash
# make's own jobserver sets the limit, and gets all its tokens back, or it would complain.
. "$(dirname "$0")/../lib.sh"
. "$HERE/parallel.bash"

printf 'app:\n\t+gpu-ld --gpu-cache=off main.o caller.o twice.o -o app\n' >Makefile
for jobs in 3 4; do
  : >steps
  gather $jobs nvlink
  quiet make -sB -j$jobs
  same $jobs "$(most_at_once)"
done
works app 'answer sm_75 sm_80 sm_86 sm_90'
