#!/bin/bash
# A release's device-link objects link, whether they cover all the modules or some, and from an archive too.
. "$(dirname "$0")/../lib.sh"
. "$HERE/releases.bash"

need_folder TEST_RELEASES
rdc caller twice second nested
main_o -DBOTH

check() {
  as "$OLD" gpu-ld -dlink caller.o second.o twice.o -o all.o
  as "$OLD" gpu-ld -dlink nested.o -o some.o
  ar rcs libk.a caller.o second.o twice.o all.o

  quiet gpu-ld main.o all.o caller.o second.o twice.o -o app
  works app 'answer sm_90' 'second sm_90'
  quiet gpu-ld main.o libk.a -o app
  works app 'answer sm_90' 'second sm_90'
  quiet gpu-ld main.o some.o nested.o second.o twice.o -o app
  works app 'parent sm_90' 'child sm_90' 'second sm_90'
}
with_each_release check
