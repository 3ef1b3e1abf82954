#!/bin/bash
# The linker's dependency file names only files that outlive the link.
. "$(dirname "$0")/../lib.sh"

usual
ar rcs libk.a caller.o twice.o
for option in -Wl,--dependency-file=app.d '-Xlinker --dependency-file -Xlinker app.d'; do
  rm -f app.d
  read -ra words <<<"$option"
  gpu-ld main.o libk.a "${words[@]}" -o app
  has libk.a main.o <app.d
  lacks "$TMPDIR|$GPU_LD_CACHE" <app.d
  make -q -f app.d app
done
