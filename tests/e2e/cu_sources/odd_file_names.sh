#!/bin/bash
# nvcc hands names to a shell and splits them at commas. Under gpu-ld any name works, and a header
# beside the source is still found.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sources.bash"

need_time

# shellcheck disable=SC2016 # Nothing may expand these.
for name in 'a b,é' '$(touch ran)`touch ran`$HOME' "it's \"so\";\\"; do
  mkdir "$name"
  : >"$name/beside.h"
  kernel_source "$name/$name.cu" '#include "beside.h"'
  quiet gpu-ld -c "$name/$name.cu" -o "$name/$name.o"
  runs "$name/$name.o"
done
same '' "$(find "$SCRATCH" -name ran)"
