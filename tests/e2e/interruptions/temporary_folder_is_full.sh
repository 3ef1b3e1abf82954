#!/bin/bash
# The temporary folder grows until the link fits into it, at a size that depends on the toolkit. Each link before
# that fails with an error, although the tools do not all check their writes, and the first that succeeds is right.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

need_mounts
usual
gpu-ld --gpu-cache=off main.o caller.o twice.o -o whole

kibibytes=4
rm -f app
until succeeds on_disk size=${kibibytes}k env TMPDIR="$PWD/disk" gpu-ld main.o caller.o twice.o -o app; do
  says 'gpu-ld: error: '
  cat stderr >>errors
  [ ! -e app ] || fail "with $kibibytes KiB, half an output was left"
  same '' "$(cat left)"

  # Nothing half written has reached the cache.
  if [ -n "$(entries)" ]; then
    gpu-ld main.o caller.o twice.o -o from-cache
    cmp whole from-cache
  fi
  rm -rf "$GPU_LD_CACHE"
  kibibytes=$((kibibytes + 8))
  ((kibibytes < 256)) || fail "the link does not fit into 256 KiB"
done
cmp whole app
same '' "$(cat left)"

# Both gpu-ld itself and one of the tools have run out of room.
has "cannot write $PWD/disk/.*No space left" 'the device link for sm_90 failed' <errors
