#!/bin/bash
# A run path into stubs would load the driver's stub in place of the driver.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

usual
own_toolkit
driver_stub "$LIB" cuda cuInit
# Nothing loads the stub until it is given the driver's name.
quiet gpu-ld main.o caller.o twice.o -Wl,-rpath,"$LIB/stubs" -o app
ln -s libcuda.so "$LIB/stubs/libcuda.so.1"
for option in "-Wl,-rpath,$LIB/stubs" "-Wl,-rpath=/opt:$LIB/stubs/" "-Wl,-R$LIB/stubs"; do
  warns gpu-ld main.o caller.o twice.o "$option" -o app
  says "$LIB/stubs"
done
quiet gpu-ld main.o caller.o twice.o -L"$LIB/stubs" -Wl,-rpath-link,"$LIB/stubs" -o app
