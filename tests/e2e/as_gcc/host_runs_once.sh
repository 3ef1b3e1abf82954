#!/bin/bash
# Where nothing says CUDA, the host compiler is started once, with the line as typed, and is asked nothing.
. "$(dirname "$0")/../lib.sh"

# shellcheck disable=SC2016
script counted 'echo "$*" >>calls' 'exec gcc "$@"'
printf '%s\n' '#include <stdio.h>' 'int f(void); int main(void) { return f(); }' >main.c
c_from f 'int f(void) { return 0; }' -flto
ar rcs libf.a f.o
echo 'SECTIONS { .mine : { LONG(1) } } INSERT AFTER .data;' >mine.ld
for line in 'main.c f.o' 'main.c -L. -lf -lstdc++' 'main.c libf.a -T mine.ld' '-shared -fPIC main.c'; do
  rm -f calls
  # shellcheck disable=SC2086
  quiet gpu-ld --gpu-host=./counted $line
  same "$line" "$(cat calls)"
done

# A link that fails is not tried again either.
rm calls
exits_with 1 gpu-ld --gpu-host=./counted main.c
same main.c "$(cat calls)"
[ ! -e "$GPU_LD_CACHE" ] || fail "a link without CUDA made a cache"
