#!/bin/bash
# Registration runs before any constructor that may launch a kernel, wherever that stands on the line and whoever
# compiled the modules.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
# registers_first PROGRAM: a kernel is registered before the first CUDA call.
registers_first() {
  LD_LIBRARY_PATH=. gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break __cudaRegisterFunction' -ex 'break cudaMalloc' \
    -ex run "./$1" 2>&1 </dev/null | has '^Breakpoint 1(\.[0-9]+)?, '
}
cat >early.c <<'END'
#include <stdio.h>
int run(void);
static int value;
__attribute__((constructor(101))) static void first(void) { value = run(); }
__attribute__((constructor)) static void second(void) { value = value == 42 ? run() : value; }
int main(void) { return value == 42 ? puts("ok") < 0 : printf("got %d\n", value) > 0; }
END
gcc -c -fPIC early.c
rdc caller twice nested
ar rcs libk.a twice.o
for flags in -g -s '-s -no-pie' '-fuse-ld=gold -Wl,-x' -fuse-ld=lld '-s -fuse-ld=mold' -Wl,-z,pack-relative-relocs; do
  # shellcheck disable=SC2086
  quiet gpu-ld --gpu-cudart=shared $flags early.o caller.o libk.a -o app
  registers_first app
  works app 'answer sm_90'
done

# With no symbols, a short constructor must not be taken for a part of the stub that follows it.
gpu-ld -r --gpu-seal caller.o twice.o -o sealed.o
c_from short 'int run(void), value; __attribute__((constructor)) static void first(void) { value = run(); }'
c_from late 'extern int value, printf(const char*, ...); int main(void) { printf(value == 42 ? "ok\n" : "got %d\n", value); }'
quiet gpu-ld --gpu-cudart=shared -s short.o sealed.o late.o -o app
registers_first app
works app 'answer sm_90'

# cudadevrt's module is the last on the line.
quiet gpu-ld early.o nested.o -o app
registers_first app
works app 'parent sm_90' 'child sm_90'

cu alone -c -arch=sm_90 -Xcompiler -fPIC
quiet gpu-ld --gpu-cudart=shared -s -shared early.o alone.o -o libk.so
gcc -L. -lk -o app
registers_first app
works app 'alone sm_90'

# An object may have lost its symbols too.
strip --strip-unneeded caller.o twice.o
quiet gpu-ld --gpu-cudart=shared -s early.o caller.o twice.o -o app
registers_first app
works app 'answer sm_90'

quiet gpu-ld -s early.o nested.o --gpu-cudart=shared -o app
registers_first app
