#!/bin/bash
# A few generated graphs of shared libraries are right. tests/generated/run explains them.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld ld.mold
need_folder TEST_CUDA_12
need_folder TEST_RELEASES

"$PROJECT/tests/generated/run" "$BIN" --graphs --seeds 30,36,90 | tee report
has '^3 programs: [0-3] linked, [0-3] refused, 0 with faults$' <report
