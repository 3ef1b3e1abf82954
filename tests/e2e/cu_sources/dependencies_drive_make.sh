#!/bin/bash
# make rebuilds after a header changes, also one that only device code includes, and -MP lets a header
# go.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

cat >Makefile <<'END'
%.o: %.cu
	gpu-ld -MMD -MP -c $< -o $@
-include k.d
END
printf '%s\n' '#include "a header.h"' '#ifdef __CUDA_ARCH__' '#include "device.h"' '#endif' >k.cu
touch -d '2 hours ago' k.cu 'a header.h' device.h
make k.o
make -q k.o

for header in 'a header.h' device.h; do
  exits_with 1 make -q -W "$header" k.o
done

: >k.cu
rm 'a header.h' device.h
make k.o
lacks device.h <k.d
