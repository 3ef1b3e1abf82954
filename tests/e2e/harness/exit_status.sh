#!/bin/bash
# `exits_with` passes for the status that it is given, and fails for success, for another status and for a crash.
. "$(dirname "$0")/../lib.sh"
. "$HERE/verdicts.bash"

for status in 0 42 255; do
  stand_in_gpu_ld "exit $status"
  each_ends_with 0 <<<"exits_with $status gpu-ld"
done

for ending in 'exit 0' 'exit 41' "kill -SEGV \$\$" 'echo "gpu-ld: error: internal error: stoi" >&2; exit 42'; do
  stand_in_gpu_ld "$ending"
  each_ends_with 1 <<<'exits_with 42 gpu-ld'
done
