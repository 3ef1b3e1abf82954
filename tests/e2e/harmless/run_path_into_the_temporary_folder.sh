#!/bin/bash
# pip builds with a toolkit in the temporary folder, where anyone may later put a library.
. "$(dirname "$0")/../lib.sh"

. "$TOOLS/toolkits.sh"

rdc alone
for root in "$TMPDIR/env" "$TMPDIR-not"; do
  mirror "$root"
  find "$root/" -name 'libcudart.so*' -type l -exec sh -c 'cp --remove-destination "$(realpath "$1")" "$1"' sh {} \;
  quiet gpu-ld --gpu-toolkit="$root" --gpu-cudart=shared -shared alone.o -o libk.so
  run_path libk.so >>folders
done
has "^$TMPDIR-not/" <folders
lacks "^$TMPDIR/" <folders
