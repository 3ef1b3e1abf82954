#!/bin/bash
# Each linker says which members a full script needs, of a plain archive, a thin one and one with a device link.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
usual
rdc second rival leaf
echo 'alias = run_second;' >alias.ld
ar rcs libk.a caller.o twice.o second.o rival.o
ar rcsT libthin.a caller.o twice.o second.o rival.o
dlink stale.o caller.o twice.o leaf.o
ar rcs libstale.a stale.o caller.o twice.o second.o leaf.o
for linker in bfd gold lld mold; do
  for library in libk.a libthin.a libstale.a; do
    quiet gpu-ld -fuse-ld=$linker main.o alias.ld $library -o app
    works app 'answer sm_90' 'second sm_90'
    # The device link in libstale.a lists leaf.o too.
    [ $library = libstale.a ] || same 3 "$(plan '.modules | length' -fuse-ld=$linker main.o alias.ld $library)"
  done
done
