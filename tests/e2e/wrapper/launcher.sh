#!/bin/bash
# A compiler as the first argument is the host, and no other program or file is.
. "$(dirname "$0")/../lib.sh"

need clang
usual
script tools/my-driver "touch '$PWD/used'" 'exec g++ "$@"'
for compiler in g++ "$(command -v clang)" gpu-c++ tools/my-driver; do
  quiet gpu-ld "$compiler" main.o caller.o twice.o -o app
  works app 'answer sm_90'
done
[ -e used ] || fail "the script did not run"
same g++ "$(plan '.commands[-1].argv[0]' g++ main.o caller.o twice.o)"

# An input keeps its meaning, whatever its name and mode.
cp main.o cc
cp main.o gcc.o
chmod +x gcc.o
gpu-ld -shared caller.o twice.o -o libgcc-k.so
# The last line repeats the library, because under --as-needed the linker drops one that comes before its user.
for inputs in 'cc ./libgcc-k.so' './gcc.o ./libgcc-k.so' './libgcc-k.so main.o ./libgcc-k.so'; do
  read -ra words <<<"$inputs"
  quiet gpu-ld -Wl,--no-as-needed "${words[@]}" -o first
  quiet gpu-ld "${words[@]}" -o app
done

rm -f app
refused gpu-ld touch main.o caller.o twice.o made
[ ! -e made ] || fail "touch was run"

# In front of nvcc it is gpu-nvcc.
quiet gpu-ld nvcc main.o caller.o twice.o -o app
works app 'answer sm_90'
