#!/bin/bash
# A few generated programs are right, or are refused with a cause. tests/generated/run explains them.
. "$(dirname "$0")/../lib.sh"

need ld.gold ld.lld ld.mold
need_folder TEST_CUDA_12

# These seeds share most of their objects, and each program has a trap that links without a word:
#     114  a member that the device needs also defines a host function
#     138  identical code folding, over two kernels that differ only on the device
#     174  a launch from an initialiser in plain C++, which stands first on the line
#     232  a device link that is older than an edit, and a kernel that only dlsym finds
#     282  a launch from C of a kernel in a shared library
"$PROJECT/tests/generated/run" "$BIN" --seeds 114,138,174,232,282 | tee report
has '^5 programs: [2-5] linked, [0-3] refused, 0 with faults$' <report
