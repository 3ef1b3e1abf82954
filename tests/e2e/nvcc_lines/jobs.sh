#!/bin/bash
# The options of nvcc's that choose another job are done, or refused by name.
. "$(dirname "$0")/../lib.sh"
. "$HERE/lines.bash"

gpu-ld -arch=sm_90 -dryrun main.o caller.o twice.o -o app | has 'nvcc .*-dlink'
[ ! -e app ] || fail "-dryrun linked"
for option in -lib -ltoir -optix-ir -h -V '-odir out' -hls=use-lcs '-e answer'; do
  read -ra words <<<"$option"
  refused gpu-ld -arch=sm_90 "${words[@]}" main.o caller.o twice.o -o app
  says "${option%%[ =]*} "
done
refused gpu-ld -arch=sm_90 --no-device-link main.o caller.o twice.o -o app
says 'no device link'

# gcc would take these for an output, and they alone make the line nvcc's.
mkdir out
for option in -odir=out '-odir out' -optix-ir; do
  read -ra words <<<"$option"
  refused gpu-ld "${words[@]}" -c "$SRC/main.c"
  says gpu-nvcc
done
quiet gpu-ld -odir main.o caller.o twice.o
works dir 'answer sm_80 sm_90'

# Build tools put these to a compiler that has nvcc's flags in its setting.
same "$(gcc --version | sed -n 1p)" "$(gpu-ld -arch=sm_90 --version | sed -n 1p)"
gpu-ld -arch=sm_90 --help | has 'Usage: gcc'

for option in --relocatable-link --host-relocatable-link; do
  quiet gpu-ld "$option" caller.o twice.o -o both.o
  quiet gpu-ld -arch=sm_90 main.o both.o -o=app
  works app 'answer sm_90'
done

quiet gpu-ld -arch=sm_90 -ewp -c "$SRC/nested.cu"
quiet gpu-ld main.o nested.o -o app
registers app
has '^kernel .* sm_90' <seen
