#!/bin/bash
# nvcc's device link of machine code is made again, as compressed as it was.
. "$(dirname "$0")/../lib.sh"

. "$HERE/harmless.bash"

usual
dlink plain.o caller.o twice.o
dlink packed.o -Xfatbin -compress-all caller.o twice.o
quiet gpu-ld main.o caller.o twice.o plain.o -o plain
quiet gpu-ld main.o caller.o twice.o packed.o -o app
(($(observed it.image_size app) * 2 < $(observed it.image_size plain)))
works app 'answer sm_90'
