#!/bin/bash
# --gpu-print tells a script where the chosen toolkit's parts are, in each layout.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_12
need_folder TEST_CUDA_WHEELS
for root in "$CUDA" "$TEST_CUDA_12" "$TEST_CUDA_WHEELS"; do
  export GPU_LD_TOOLKIT=$root
  same "$(realpath "$root")" "$(realpath "$(gpu-ld --gpu-print=root)")"
  same "$("$root/bin/nvcc" --version)" "$("$(gpu-ld --gpu-print=nvcc)" --version)"
  echo '#include <cuda_runtime_api.h>
int main(void) { int version; cudaRuntimeGetVersion(&version); return version != CUDART_VERSION; }' >version.c
  gcc -I"$(gpu-ld --gpu-print=include)" version.c -L"$(gpu-ld --gpu-print=libdir)" -lcudart_static -o version
  ./version
done

unset GPU_LD_TOOLKIT
if [ -n "$(gpu_number)" ]; then
  same "sm_$(gpu_number)" "$(gpu-ld --gpu-print=targets)"
else
  refused gpu-ld --gpu-print=targets
  says 'no GPU'
fi
refused gpu-ld --gpu-print=lib
says 'root, include, libdir, nvcc, targets or overlay'
