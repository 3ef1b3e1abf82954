#!/bin/bash
# nvcc compiles the sources of a link with the line's own words, so no code is relocatable unasked.
. "$(dirname "$0")/../lib.sh"

rdc twice
# shellcheck disable=SC2028 # The escape is for C.
echo '#include <cuda_runtime.h>
int run(void); int printf(const char*, ...);
int main(void) { int class = run(); return class == WANTED ? !printf("ok\n") : printf("got %d\n", class); }' >main.c
NVCC_PREPEND_FLAGS=-DWANTED=42 quiet gpu-nvcc -arch=sm_90 -rdc=true main.c "$SRC/caller.cu" twice.o -o app
works app 'answer sm_90'
same 'app main.c seen stderr stdout twice.o' "$(echo *)"

main_o
exits_with 255 gpu-nvcc -arch=sm_90 main.o "$SRC/caller.cu" twice.o -o whole
has "Unresolved extern function" <stderr
no_temporaries
