#!/bin/bash
# An input that is rewritten, replaced or cut short during the link is an error, and leaves nothing behind or in the
# cache that a later link could be misled by.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

need_time
rdc caller
main_o
for factor in 2 3; do
  cu twice -dc -arch=sm_90 -Xfatbin -compress=false -DFACTOR=$factor
  mv twice.o $factor.o
done
watch_steps
for change in 'cat 2.o >twice.o' 'cp 2.o new.o; mv new.o twice.o' ': >twice.o'; do
  for step in nvlink link; do
    cp 3.o twice.o
    gpu-ld --gpu-cache-clear
    before $step "(cd \"\$WORK\"; $change)"
    refused gpu-ld main.o caller.o twice.o -o app
    says 'twice.o changed during the link'
    no_temporaries
    rm hooks/$step

    for factor in 3 2; do
      cp $factor.o twice.o
      quiet gpu-ld main.o caller.o twice.o -o app
      quiet gpu-ld --gpu-cache=off main.o caller.o twice.o -o uncached
      cmp app uncached
    done
  done
done
works app 'answer sm_90'

# Here it shrinks while gpu-ld itself is still reading: the host compiler is first asked where its libraries are.
# shellcheck disable=SC2016
script shrinking 'case "$*" in *-\#\#\#*) : >twice.o ;; esac' 'exec gcc "$@"'
refused gpu-ld --gpu-host=./shrinking main.o caller.o twice.o -lz -o app
says 'twice.o changed during the link'
no_temporaries
