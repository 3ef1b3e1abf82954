#!/bin/bash
# A program can override a library's weak function, and take the address of a kernel or an inline function without PIE.
. "$(dirname "$0")/../lib.sh"

cat >k.cu <<'END'
__attribute__((visibility("default"))) __global__ void kernel() {}
__attribute__((weak)) int hook() { kernel<<<1, 1>>>(); return 1; }
__attribute__((noinline)) inline int status() { return cudaGetLastError(); }
int work(void (*its_kernel)(), int (*its_status)()) { return hook() + (its_kernel != kernel) + (its_status != status); }
END
echo 'void kernel(); int status(), work(void (*)(), int (*)()); int hook() { return 0; } int main() { return work(kernel, status); }' >main.cpp
cu k -dc -arch=sm_90 -Xcompiler -fPIC,-ffunction-sections
quiet gpu-ld -shared k.o -o libk.so
for flags in -pie '-fno-pie -no-pie'; do
  # shellcheck disable=SC2086
  g++ $flags main.cpp ./libk.so -o app
  ./app
done
