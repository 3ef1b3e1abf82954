#!/bin/bash
# Registration is known by its instructions on any processor.
. "$(dirname "$0")/../lib.sh"

need aarch64-linux-gnu-g++
. "$TOOLS/toolkits.sh"

cross_toolkit
cross_rdc alone
echo 'int run(void), value; __attribute__((constructor)) static void early(void) { value = run(); } int main(void) { return 0; }' >main.c
aarch64-linux-gnu-gcc -c main.c
for flag in -g -s; do
  quiet gpu-ld --gpu-host=aarch64-linux-gnu-gcc $flag main.o alone.o -o app$flag
  aarch64-linux-gnu-objcopy -O binary -j .init_array app$flag order$flag
done
cmp order-g order-s
first=$(od -An -tx8 -N8 order-g | xargs)
aarch64-linux-gnu-nm app-g | has "^$first . .*cudaRegisterAll"
