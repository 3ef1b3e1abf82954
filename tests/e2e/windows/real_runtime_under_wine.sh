#!/bin/bash
# Programs linked against NVIDIA's runtimes 12 and 13 start under Wine and call into the DLL.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
start_wine

cat >version.c <<'END'
#include <stdio.h>
int cudaRuntimeGetVersion(int*);
int main(void) {
  int version = 0;
  const int error = cudaRuntimeGetVersion(&version);
  printf("error %d version %d\n", error, version);
}
END
$GCC64 -c version.c

for major in 12 13; do
  use_wheel $major
  quiet link64 version.o
  imports app.exe | has "^cudart64_$major.dll$"
  cp "$CUDART_DLL" .
  wine app.exe >"output$major"
done

has '^error 0 version 12[0-9]{3}' <output12
# Later runtimes answer only when there is a driver, and otherwise give cudaErrorInsufficientDriver.
has '^error (0 version 13[0-9]{3}|35 )' <output13
