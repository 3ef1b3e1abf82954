#!/bin/bash
# Joining serves the oldest toolkit and the newest, managed variables too.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sharing.bash"

need_folder TEST_CUDA_OLDEST TEST_CUDA_12 TEST_CUDA_WHEELS
for folder in TEST_CUDA_OLDEST TEST_CUDA_12 TEST_CUDA_WHEELS; do
  use_toolkit "${!folder}"
  export CUDA_HOME=$CUDA
  rdc audit
  variant tally tally -DSTORAGE=__managed__
  library tally tally.o
  program audit.o -ltally
  in_one_image audit set
done
