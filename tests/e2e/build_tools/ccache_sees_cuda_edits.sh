#!/bin/bash
# ccache never returns a stale object for a .cu source, after an edit of the source or of a header.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need_time
use_ccache
compile() { quiet ccache gpu-cc --gpu-arch=sm_90 -c k.cu; }
lines k.h '#define NAME first'
lines k.cu '#include "k.h"' 'extern "C" __global__ void NAME() {}'
compile
nm k.o | has ' first$'

lines k.h '#define NAME second'
compile
nm k.o | has ' second$'

echo 'extern "C" __global__ void third() {}' >>k.cu
compile
nm k.o | has ' third$'
same 0 "$(ccache_hits)"
