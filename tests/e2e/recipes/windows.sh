#!/bin/bash
# The recipe for Windows, against the runtime wheel of CUDA 12.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need x86_64-w64-mingw32-gcc

# shellcheck source=../windows/mingw.bash
. "$E2E/windows/mingw.bash"

use_wheel 12
follow 'Windows through MinGW' version.c
imports app.exe | has '^cudart64_12.dll$'
