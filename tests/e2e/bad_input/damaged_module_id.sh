#!/bin/bash
# A module's id that is no identifier, is empty or has no end is refused.
. "$(dirname "$0")/../lib.sh"

usual
objcopy --dump-section __nv_module_id=id twice.o
for replacement in 's/twice/t"i)e/' 's/./\x00/g' 's/\x00/x/g'; do
  LC_ALL=C sed "$replacement" id >bad-id
  objcopy --update-section __nv_module_id=bad-id twice.o bad.o
  refused gpu-ld main.o caller.o bad.o -o app
  says "cannot read bad.o: a module's id"
done
