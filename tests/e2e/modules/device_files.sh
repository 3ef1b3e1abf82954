#!/bin/bash
# Device code in a file of its own is linked and registered, also by -dlink for another linker.
. "$(dirname "$0")/../lib.sh"

rdc caller
main_o
for kind in fatbin cubin ptx; do cached "twice.$kind" "$SRC/twice.cu" "$NVCC" -arch=sm_90 -rdc=true "-$kind"; done
cached twice.ltoir "$SRC/twice.cu" "$NVCC" -arch=sm_90 -rdc=true -dlto -ltoir
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' twice.ptx; } >edited.ptx
for file in twice.{fatbin,cubin,ptx,ltoir} edited.ptx; do
  quiet gpu-ld "$file" main.o caller.o -o app
  works app 'answer sm_90'
  gpu-ld --gpu-inspect "$file" | has '(sm|compute|lto)_90'
done

quiet gpu-nvcc -arch=sm_90 -dlink caller.o twice.ptx -o linked.o
g++ main.o caller.o linked.o -L"$CUDA_LIB" -lcudart_static -o by-gcc
works by-gcc 'answer sm_90'
quiet gpu-ld main.o caller.o linked.o -o again
works again 'answer sm_90'

cached whole.cubin "$SRC/alone.cu" "$NVCC" -arch=sm_90 -cubin
refused gpu-ld main.o caller.o whole.cubin -o app
says whole.cubin -rdc=true
echo 'not PTX' >text.ptx
refused gpu-ld main.o caller.o text.ptx -o app
says text.ptx .target

# As data for the driver API, it is the linker's business.
c_from data 'extern char _binary_twice_ptx_start[]; int main(void) { return _binary_twice_ptx_start[0] != 47; }'
gpu-ld data.o -Wl,-z,noexecstack,-b,binary twice.ptx -Wl,-b,elf64-x86-64 -o app
./app
