#!/bin/bash
# Without CUDA gpu-ld is gcc, on a sample of generated command lines. tests/differential/run explains them.
. "$(dirname "$0")/../lib.sh"

need gfortran ld.gold ld.lld ld.mold

"$PROJECT/tests/differential/run" "$BIN" --seeds 0:150 | tee report
# Lines that all failed for one trivial reason would agree too.
has '^150 lines: 1[0-9]{2} links, ([6-9]|1[0-4])[0-9] succeed under gcc, 0 differ$' <report
