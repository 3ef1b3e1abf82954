#!/bin/bash
# Only registration moves, with symbols or without, and not at all if the runtime would call the user's code.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld mold
rdc alone
c_from first 'int total; __attribute__((constructor(101))) static void start(void) { total = 100; } int main(void) { return total != 110; }'
# The array ends where CUDA's wrappers begin, so its constructor refers to their address.
c_from later 'extern int total; int sizes[] = {1, 2, 3, 4};
  __attribute__((constructor)) static void add(void) { for (int* p = sizes; p != sizes + 4; ++p) total += *p; }' -fPIE
for linker in bfd gold lld mold; do
  for flags in -g -s -Wl,-x '-s -no-pie'; do
    # shellcheck disable=SC2086
    quiet gpu-ld -fuse-ld=$linker $flags --gpu-cudart=shared first.o alone.o later.o -o app
    ./app
  done
done

# allocator NAME REAL: it crashes if it is called before its constructor.
allocator() {
  echo "void* $2(unsigned long, unsigned long); static void* (*allocate)(unsigned long, unsigned long);
    __attribute__((constructor)) static void set_up(void) { allocate = $2; }
    void* $1(unsigned long n, unsigned long size) { return allocate(n, size); } int main(void) { return 0; }" >allocator.c
  gcc -c allocator.c
}
# The runtime's own constructor allocates too, so the user's must come before that.
early() { sed -i 's/constructor/constructor(101)/' allocator.c && gcc -c allocator.c; }

gpu-ld --gpu-arch=sm_90 -c "$SRC/alone.cu" -o ours.o
for module in alone.o ours.o; do
  allocator __wrap_calloc __real_calloc
  early
  quiet gpu-ld $module allocator.o -Wl,--wrap=calloc -o app
  ./app
  allocator calloc __libc_calloc
  early
  for input in allocator.o allocator.c; do
    quiet gpu-ld -s $module $input -o app
    ./app
  done
done
