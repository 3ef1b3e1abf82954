#!/bin/bash
# A release's sealed objects link as they are: alone, from an archive, and beside new sealed or open copies of
# their modules and of cudadevrt.
. "$(dirname "$0")/../lib.sh"
. "$HERE/releases.bash"

need_folder TEST_RELEASES
rdc caller twice second nested
main_o -DBOTH
mv main.o both.o
main_o

check() {
  as "$OLD" gpu-ld -r --gpu-seal caller.o twice.o -o old.o
  as "$OLD" gpu-ld -r --gpu-seal --gpu-compress nested.o -o old-nested.o
  gpu-ld -r --gpu-seal second.o twice.o -o new.o
  ar rcs libold.a old.o

  same 0 "$(device_links gpu-ld --gpu-cache=off main.o old.o -o app)"
  works app 'answer sm_90'
  for inputs in 'libold.a new.o' 'old.o second.o twice.o'; do
    read -ra words <<<"$inputs"
    quiet gpu-ld both.o "${words[@]}" -o app
    works app 'answer sm_90' 'second sm_90'
  done
  quiet gpu-ld both.o old-nested.o new.o -o app
  works app 'parent sm_90' 'child sm_90' 'second sm_90'
  g++ both.o old.o new.o "$CUDA_LIB/libcudart_static.a" -o app
  works app 'answer sm_90' 'second sm_90'
}
with_each_release check
