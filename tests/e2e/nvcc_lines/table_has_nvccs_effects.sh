#!/bin/bash
# Each row gives the tools what nvcc would, but for those that gpu-ld must refuse by name. gpu-nvcc refuses none.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_OLDEST TEST_CUDA_WHEELS
use_toolkit "$TEST_CUDA_OLDEST"
usual
mkdir "$GPU_LD_CACHE"
cp "$SRC/twice.cu" .
touch plain.cpp
for toolkit in "$TEST_CUDA_WHEELS" "$TEST_CUDA_OLDEST"; do
  gpu-ld --gpu-toolkit="$toolkit" main.o caller.o twice.o 2>stderr # Its answers are kept.
done
python3 "$TOOLS/nvcc_options.py" effects "$PROJECT/src/cli/nvcc_table.cpp" "$TEST_CUDA_WHEELS/bin/nvcc" \
  "$(command -v nvcc)" "$TEST_CUDA_OLDEST/bin/nvcc"
