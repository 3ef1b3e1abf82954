#!/bin/bash
# -MD and -MMD write the file and the target that gcc would, and list no temporary file.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

need_time
mkdir src out
echo '#include "k.h"' >src/k.cu
: >src/k.h
# rule FILE: prints its rule on one line.
rule() { sed -z 's/\\\n//g' "$1" | sed -n 1p; }

quiet gpu-ld -MD -c src/k.cu
rule k.d | has '^k\.o ?: +src/k\.cu .*src/k\.h' 'stdlib\.h'
lacks "tmpxft|$TMPDIR" <k.d

quiet gpu-ld -MMD -c src/k.cu -o out/other.o
rule out/other.d | has '^out/other\.o ?: +src/k\.cu .*src/k\.h'
lacks 'stdlib\.h' <out/other.d

quiet gpu-ld -MMD -MF 'out/a,b.deps' -MT first -MQ "\$second" -c src/k.cu
rule out/a,b.deps | has '^first [$][$]second ?: '
