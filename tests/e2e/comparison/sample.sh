#!/bin/bash
# Generated programs differ from nvcc's and gcc's only as docs/differences.md says.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld ld.mold
need_folder TEST_CUDA_12

"$PROJECT/tests/comparison/run" --programs "$BIN" --seeds 0:16 | tee report
has '^16 programs: 16 compared, 0 with unlisted differences$' <report
