#!/bin/bash
# The comparison finds what release 1.1 did to a weak function and to the constructors of a stripped program.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_RELEASES
compare=("$PROJECT/tests/comparison/run" --line)

echo '__global__ void k() {} __attribute__((weak)) int hook() { k<<<1, 1>>>(); return 1; }' >hook.cu
cu hook -dc -arch=sm_90 -Xcompiler -fPIC,-ffunction-sections
cu alone -c -arch=sm_90
c_from first 'int total; __attribute__((constructor(101))) static void start(void) { total = 100; } int main(void) { return 0; }'
c_from later 'extern int total; int sizes[] = {1, 2, 3, 4};
  __attribute__((constructor)) static void add(void) { for (int* p = sizes; p != sizes + 4; ++p) total += *p; }' -fPIE

# differs PATTERN NAME ARGUMENT...
differs() {
  "${compare[@]}" "$BIN/$2" "${@:3}" | has '^compared: 0 unlisted'
  if "${compare[@]}" "$TEST_RELEASES/1.1.0/bin/$2" "${@:3}" >report; then fail "no difference in: $*"; fi
  has "unlisted: $1" <report
}
differs 'export _Z4hookv: ours weak protected' gpu-nvcc -arch=sm_90 -shared hook.o -o libk.so
differs 'order of constructor' gpu-ld -s --gpu-cudart=shared first.o alone.o later.o -o app
