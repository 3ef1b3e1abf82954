#!/bin/bash
# nvcc's library serves itself if it comes before its joiner. The program's link then joins both.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sharing.bash"

rdc audit tally
nvcc_library tally tally.o
library audit audit.o -ltally
program -Wl,--no-as-needed -ltally -laudit
in_one_image audit set

gcc main.o -L. -Wl,--no-as-needed -ltally -laudit -Wl,--disable-new-dtags,-rpath,"$CUDA_LIB" -o app
stops 'libaudit.so shares device code with libtally.so'
