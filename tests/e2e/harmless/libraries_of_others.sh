#!/bin/bash
# Two libraries of a framework hold one module. That is theirs, and a link that uses the framework is silent.
. "$(dirname "$0")/../lib.sh"

rdc state alone
for name in one two; do "$NVCC" -arch=sm_90 -shared state.o -L"$CUDA_LIB" -o lib$name.so; done
c_from frame 'int api(void) { return 1; }'
gcc -shared frame.o -Wl,--no-as-needed -L. -lone -ltwo -Wl,-rpath,"$PWD" -o libframe.so
c_from plugin 'int api(void); int plugin(void) { return api(); }'
quiet gpu-ld -shared plugin.o -L. -lframe -lone -o plugin.so
quiet gpu-ld -shared plugin.o alone.o -L. -lframe -lone -ltwo -o plugin.so

# Their device code is not even unpacked, as damage to it shows.
objcopy --dump-section __nv_relfatbin=code libone.so
head -c "$(stat -c%s code)" /dev/zero >zeros
objcopy --update-section __nv_relfatbin=zeros libone.so
quiet gpu-ld -shared plugin.o alone.o -L. -lframe -lone -o plugin.so

# A name that looks like the toolkit's may be meant for the program that loads the library.
c_from needy 'int nvjpegHelper(void), cudaHelper_v2(void); int needy(void) { return nvjpegHelper() + cudaHelper_v2(); }'
quiet gpu-ld -shared needy.o alone.o -o plugin.so

# Code for one family alone is chosen at run time, as NCCL's is.
echo '__global__ void newer() {}' >newer.cu
cu newer -c -gencode=arch=compute_100f,code=sm_100f
quiet gpu-nvcc -arch=sm_90 -dlink alone.o newer.o -o glue.o
