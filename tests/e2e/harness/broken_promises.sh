#!/bin/bash
# The tests of the promises notice a gpu-ld that breaks one. Each stand-in is the real program but for one change.
. "$(dirname "$0")/../lib.sh"
. "$HERE/verdicts.bash"

need_folder TEST_RELEASES

# notices TEST MESSAGE LINE: the test fails with this message when gpu-ld first runs this line.
notices() {
  stand_in_gpu_ld "real='$BIN/gpu-ld'" "$3" "exec \"\$real\" \"\$@\""
  ends_with 1 "$E2E/promises/$1.sh"
  has "$2" <log
}

# shellcheck disable=SC2016 # For the stand-in to expand.
{
  notices names 'are gone: gpu-c' :
  notices json 'are gone: modules.*member' '"$real" "$@" | jq "del(.modules[].member)"; exit'
  notices json 'are gone: version number' '"$real" "$@" | jq ".version |= tostring"; exit'
  notices settings 'are gone: --gpu-seal' '"$real" "$@" | sed /--gpu-seal/d; exit'
  notices settings 'explain=json: release' '[ "$6" != --explain=json ] || exec "$real" --explain "$1" "$2" "$3"'
  notices exit_statuses "this one 'exit 2'" '"$real" "$@" || exit 2; exit'
  notices cache_folder "want '2 1 2', got '0 0 0'" 'GPU_LD_CACHE=$GPU_LD_CACHE/v2'
}
