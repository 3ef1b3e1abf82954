#!/bin/bash
# A limit on registers that a device link was given reaches the program, whether that link is used or made again.
. "$(dirname "$0")/../lib.sh"

need_time
. "$HERE/harmless.bash"

lto crowded hungry twice
main_o
ar rcs libk.a hungry.o twice.o
gpu-ld main.o crowded.o hungry.o -o unlimited
(($(registers_of crowded unlimited) > 64))

# is_limited NVLINK_RUNS ARGUMENT...
is_limited() {
  same "$1" "$(device_links gpu-c++ --gpu-cache=off main.o "${@:2}" -o app 2>stderr)"
  (($(registers_of crowded app) <= 64))
  works app 'crowded sm_90'
}

gpu-nvcc -arch=sm_90 -dlto -maxrregcount=64 -dlink crowded.o libk.a -o ours.o
nvcc_with_lto -maxrregcount=64 -Xcompiler -fPIC -dlink crowded.o libk.a -o theirs.o
for link in ours.o theirs.o; do
  is_limited 0 crowded.o $link libk.a
  same '' "$(cat stderr)"

  # A library that others can join gets our stub, and still no second LTO.
  same 0 "$(device_links gpu-c++ --gpu-cache=off --gpu-cudart=shared -shared crowded.o $link libk.a -o libjoinable.so)"
  nm -D libjoinable.so | has __gpu_ld_join_
  gcc main.o -L. -ljoinable -o app
  works app 'crowded sm_90'
  (($(registers_of crowded libjoinable.so) <= 64))
done

cu twice -dc -gencode=arch=compute_90,code=lto_90 -Xcompiler -fPIC -DFACTOR=3
ar rcs libk.a twice.o
is_limited 1 crowded.o ours.o libk.a
same '' "$(cat stderr)"
is_limited 1 crowded.o theirs.o libk.a
says 'older than libk.a(twice.o)'
