#!/bin/bash
# Every option that a toolkit documents has a row, so that a new one fails here and not for a user.
. "$(dirname "$0")/../lib.sh"

need_folder TEST_CUDA_OLDEST TEST_CUDA_12 TEST_CUDA_WHEELS
python3 "$TOOLS/nvcc_options.py" listed "$PROJECT/src/cli/nvcc_table.cpp" "$NVCC" \
  {"$TEST_CUDA_OLDEST","$TEST_CUDA_12","$TEST_CUDA_WHEELS"}/bin/nvcc
