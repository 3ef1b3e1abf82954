#!/bin/bash
# A reader on another machine sees a whole entry or none, and nobody takes a lock.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

usual
LSAN_OPTIONS=detect_leaks=0 strace -f -qq -y -s 999 -e trace=%file,flock,fcntl -o trace \
  gpu-ld main.o caller.o twice.o -o app
entry=$(entries)
[[ $entry == "$GPU_LD_CACHE"/v1/* ]] || fail "not in a versioned folder: $entry"
grep -F "$entry\"" trace >touched
has "rename.*$GPU_LD_CACHE/.*$entry" <touched
lacks 'O_WRONLY|O_RDWR|O_CREAT' <touched
grep -F "$GPU_LD_CACHE" trace | lacks 'flock\(|SETLK'
