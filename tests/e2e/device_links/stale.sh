#!/bin/bash
# A device-link object made before a module changed is replaced, though the ids still match.
. "$(dirname "$0")/../lib.sh"

usual
dlink dlink.o caller.o twice.o
gpu-ld main.o caller.o twice.o -o good
registered good | grep '^image' >want

nm twice.o | grep -o '__fatbinwrap.*' >id
cu twice -dc -gencode=arch=compute_90,code=sm_90 -Xcompiler -fPIC -DFACTOR=3
nm twice.o | has "$(cat id)"
dlink stale.o caller.o twice.o
rdc twice

quiet gpu-ld main.o stale.o caller.o twice.o -o app
works app 'answer sm_90'
grep '^image' seen | diff want -
