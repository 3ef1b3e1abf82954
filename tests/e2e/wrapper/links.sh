#!/bin/bash
# gcc's line reaches the planner whole, under each driver and linker.
. "$(dirname "$0")/../lib.sh"

need gfortran ld.gold ld.lld mold
usual
mkdir "it's here"
ar rcs "it's here/libk.a" caller.o twice.o
for flags in gcc g++ gfortran 'g++ -static-libstdc++' 'g++ -lc' 'gcc -no-pie -flto' 'gcc -fuse-ld='{gold,lld,mold}; do
  read -ra command <<<"$flags"
  quiet "${command[@]}" -wrapper gpu-ld main.o "-Lit's here" -lk -Wl,-Map,map,-z,now -o app
  works app 'answer sm_90'
  readelf -d app | has BIND_NOW
  rm map
  [[ $flags != *static* ]] || needed app | lacks 'libstdc\+\+'
done

# Response files, the user's LIBRARY_PATH, a .cu among the inputs, and options of ours.
printf '%s\n' main.o -lk >inputs
LIBRARY_PATH="$PWD/it's here:/usr/lib/$(gcc -print-multiarch)" quiet gcc -wrapper gpu-ld @inputs -o app
works app 'answer sm_90'
quiet gcc -wrapper gpu-ld,--gpu-arch=sm_90 main.o caller.o "$SRC/twice.cu" -o app
works app 'answer sm_90'
gcc -wrapper gpu-ld,--explain=json main.o caller.o twice.o -o planned | jq -r '.modules[].file' | has twice.o
[ ! -e planned ] || fail "--explain linked"

rm app
refused gcc -wrapper gpu-ld main.o caller.o -o app
says 'twice(int)'
no_temporaries
