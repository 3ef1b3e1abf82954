#!/bin/bash
# Thrust's types have other names in each build, so files that pass them must be compiled alike.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need ld.gold ld.lld mold
source_of defines '#include <thrust/detail/config.h>' 'THRUST_NAMESPACE_BEGIN template <class> struct complex; THRUST_NAMESPACE_END' \
  '__host__ __device__ int real(thrust::complex<float>*) { return 42; }'
head -n 3 defines.cu >uses.cu
echo '__host__ __device__ int real(thrust::complex<float>*);
  extern "C" __global__ void answer(int* p) { *p = real(nullptr); }' "$RUN" >>uses.cu
main_o
module defines
cu uses -dc -gencode=arch=compute_80,code=compute_80
refused gpu-ld main.o uses.o defines.o -o app
says 'uses.o needs real(thrust::complex<float>*), which defines.o defines' 800_NS 900_NS 'the same -arch'

cxx_from host "$(sed -n 2,3p defines.cu) int real(thrust::complex<float>*); int main() { return real(nullptr); }" \
  -I"$CUDA_INCLUDE" -I"$CUDA_INCLUDE/cccl"
all_linkers_say 'host.o needs real(thrust::complex<float>*)' '-x cu' -- gpu-c++ host.o defines.o -o app

module uses
quiet gpu-ld main.o uses.o defines.o -o app
works app 'answer sm_90'
