#!/bin/bash
# Under gcc a device link pulls in every member that it lists. One that has a constructor, as a test that registers
# itself does, or that overrides a weak function, is a part of the program though nothing calls it.
. "$(dirname "$0")/../lib.sh"

cat >plugin.cu <<'END'
#include <cstdio>
static int announced = puts("plugin");
END
echo 'extern "C" int hook() { return 0; }' >override.cu
usual
rdc plugin override second
c_from weak 'int puts(const char*); __attribute__((weak)) int hook(void) { return puts("default"); }
  __attribute__((constructor)) static void start(void) { hook(); }'
ar rcs libk.a twice.o plugin.o override.o second.o
dlink dlink.o caller.o libk.a
quiet gpu-ld main.o weak.o caller.o dlink.o libk.a -o app
works app 'answer sm_90'
has '^plugin$' <seen
lacks '^default$' <seen
same 'answer second' "$(kernels)"
