#!/bin/bash
# NVIDIA's cuda.lib links: in CUDA 12 an import library, in 13 code that loads the driver.
. "$(dirname "$0")/../lib.sh"
. "$HERE/mingw.bash"

need x86_64-w64-mingw32-gcc
calls "$GCC64" cuDriverGetVersion
use_wheel 12
link64 call.o
imports app.exe | has '^nvcuda.dll$' '^cuDriverGetVersion$'

use_wheel 13
link64 call.o
x86_64-w64-mingw32-nm app.exe | has ' T cuDriverGetVersion$'
