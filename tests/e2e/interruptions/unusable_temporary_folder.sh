#!/bin/bash
# gcc falls back to /tmp, and so do we.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

need_mounts
usual
export GPU_LD_CACHE=off
gpu-ld main.o caller.o twice.o -o whole
: >file
for folder in "$PWD/absent" "$PWD/file" /proc ''; do
  TMPDIR=$folder quiet gpu-ld main.o caller.o twice.o -o app
  cmp whole app
done
quiet on_disk ro env TMPDIR="$PWD/disk" gpu-ld main.o caller.o twice.o -o app
cmp whole app
