#!/bin/bash
# -static and -static-pie are refused, since the runtime would crash as it loads the driver. --gpu-lenient links them.
. "$(dirname "$0")/../lib.sh"

usual
ar rcs libk.a caller.o twice.o
for kind in -static -static-pie; do
  refused gpu-ld "$kind" main.o -L. -lk -o app
  says -static crashes
  warns gpu-ld --gpu-lenient "$kind" main.o -L. -lk -o app
  same '' "$(needed app)"
  registers app 'answer sm_90'
done
