#!/bin/bash
# conda's gcc links against a glibc of its own, which is older than the machine's.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need_folder TEST_GCC_15
conda=$TEST_GCC_15/bin/gcc
usual
c_from new 'unsigned arc4random(void); unsigned (*used)(void) = arc4random;'
gcc -shared -Wl,-z,defs new.o -o libnew.so 2>/dev/null || missing 'glibc 2.36 or later'
if "$conda" -shared -Wl,-z,defs new.o -o /dev/null 2>/dev/null; then missing "a gcc 15 with an older glibc"; fi

refused gpu-ld --gpu-host="$conda" main.o caller.o twice.o new.o -o app
says 'new.o needs arc4random, so it was compiled for a newer glibc' sysroot --gpu-host
refused gpu-ld --gpu-host="$conda" main.o caller.o twice.o -Wl,--no-as-needed libnew.so -o app
says 'libnew.so needs arc4random of GLIBC_2.36'

c_from newest 'long __isoc23_strtol(); long (*parse)() = __isoc23_strtol;'
refused gpu-ld --gpu-host="$conda" main.o caller.o twice.o newest.o -o app
says 'newest.o needs __isoc23_strtol, so it was compiled for a newer glibc'

quiet gpu-ld --gpu-host=gcc main.o caller.o twice.o new.o -o app
works app 'answer sm_90'
