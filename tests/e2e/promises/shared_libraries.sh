#!/bin/bash
# A release's shared libraries, with either runtime, serve and lend to new programs, and stand beside new
# libraries. And a program that a release linked runs with its library linked again.
. "$(dirname "$0")/../lib.sh"
. "$HERE/releases.bash"

need_folder TEST_RELEASES
rdc caller twice second
main_o -DBOTH

check() {
  for runtime in static shared; do
    as "$OLD" gpu-ld -shared --gpu-cudart=$runtime second.o twice.o -o libold.so
    quiet gpu-ld main.o caller.o twice.o -L. -lold -o app
    works app 'answer sm_90' 'second sm_90'

    quiet gpu-ld main.o caller.o -L. -lold -o app
    works app 'answer sm_90' 'second sm_90'

    quiet gpu-ld -shared --gpu-cudart=$runtime caller.o twice.o -o libnew.so
    quiet gpu-ld main.o -L. -lnew -lold -o app
    works app 'answer sm_90' 'second sm_90'

    as "$OLD" gpu-ld main.o caller.o twice.o -L. -lold -o app
    quiet gpu-ld -shared --gpu-cudart=$runtime second.o twice.o -o libold.so
    works app 'answer sm_90' 'second sm_90'
  done
}
with_each_release check
