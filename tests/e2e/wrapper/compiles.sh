#!/bin/bash
# gcc's compiler proper hands a .cu.c file to nvcc, with the user's flags and gcc's side files.
. "$(dirname "$0")/../lib.sh"

need_time
main_o
export CUDAARCHS=90-real
mkdir include objects
echo '#define FACTOR (ONE + sizeof(TEXT) - 4 + 1)' >include/factor.h
printf '#include "%s"\n' "$SRC/caller.cu" >caller.cu.c
printf '#include "%s"\n' factor.h "$SRC/twice.cu" >twice.cu.c
echo 'static_assert(FACTOR == 2 && char(-1) > 0 && __OPTIMIZE__, "");' >>twice.cu.c
flags=(-wrapper gpu-ld -O2 -g -std=gnu11 -march=native -funsigned-char -Iinclude '-DTEXT="a b"' '-Wp,-DONE=1')

quiet gcc "${flags[@]}" -pipe -MMD -MP -c twice.cu.c -o objects/twice.o
tr -d '\\\n' <objects/twice.d | has '^objects/twice.o: +twice.cu.c .*include/factor.h.*twice.cu'
quiet gcc "${flags[@]}" main.o caller.cu.c objects/twice.o -o app
works app 'answer sm_90'

gcc "${flags[@]}" -E twice.cu.c | has 'int twice\(int x\)'
gcc "${flags[@]}" -MM twice.cu.c | has '^twice.cu.o: twice.cu.c'

# GHC 9.0 asks for assembly, and assembles it in a second call. gpu-cc takes the same line.
for compiler in gcc gpu-cc; do
  quiet $compiler "${flags[@]}" -x c twice.cu.c -S
  gcc -c twice.cu.s
  quiet gpu-ld main.o caller.cu.c twice.cu.o -o app
  works app 'answer sm_90'
  rm app twice.cu.s
done

echo 'not CUDA' >bad.cu.c
refused gcc -wrapper gpu-ld -c bad.cu.c
has '^bad.cu.c\(1\): error' <stderr
refused gcc -wrapper gpu-ld -save-temps -c caller.cu.c
says -save-temps --gpu-keep
no_temporaries
