#!/bin/bash
# A source is compiled where it lies, so an odd path changes no header, no id and no byte of its device code.
. "$(dirname "$0")/../lib.sh"

need_time
mkdir lib conf
echo '#include "config.h"' >lib/lib.h
echo '#define WHO right' >conf/config.h
id_of() { nm "$1" | grep -o '__fatbinwrap.*'; }
code_of() { objcopy -O binary -j __nv_relfatbin "$1" "$1.code"; }

# shellcheck disable=SC2016
for source in 'my src/k.cu' 'é/clé (1).cu' 'a$b/k.cu' 'c/`x`,"y".cu'; do
  folder=${source%/*}
  mkdir "$folder"
  echo '#define WHO wrong' >"$folder/config.h"
  echo '#define NEAR beside' >"$folder/near.h"
  printf '%s\n' '#include <lib.h>' '#include "near.h"' 'extern "C" __global__ void WHO() {}' \
    'extern "C" __global__ void NEAR() {}' 'const char* file = __FILE__;' >"$source"
  quiet gpu-ld --gpu-arch=90-real -Ilib -Iconf -MMD -c "$source" -o one.o
  nm one.o | has ' right$' ' beside$'
  grep -qaF -- "$source" one.o
  lacks "$TMPDIR" <one.d
  gpu-ld --gpu-arch=90-real -Ilib -Iconf -c "$source" -o two.o
  same "$(id_of one.o)" "$(id_of two.o)"
done

for source in 'my src/k.cu' 'é/clé (1).cu'; do
  gpu-ld --gpu-arch=90-real -Ilib -Iconf -c "$source" -o ours.o
  "$NVCC" -gencode=arch=compute_90,code=sm_90 -Ilib -Iconf -dc "$source" -o theirs.o
  same "$(id_of theirs.o)" "$(id_of ours.o)"
  code_of ours.o
  code_of theirs.o
  cmp ours.o.code theirs.o.code
done
