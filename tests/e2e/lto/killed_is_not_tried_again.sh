#!/bin/bash
# A device link that fails under LTO is tried again without LTO, unless a signal ended nvlink. The word "signal"
# in an ordinary error does not count as that.
. "$(dirname "$0")/../lib.sh"

. "$TOOLS/toolkits.sh"

both=(-dc '-gencode=arch=compute_90,code=[sm_90,lto_90]')
main_o
cu caller "${both[@]}"
cu twice "${both[@]}"
own_toolkit
ln -sf "$(find "$CUDA/nvvm/" "$CUDA_LIB/" -name libnvvm.so.4 -print -quit)" "$LIB"
export GPU_LD_CACHE=off

# under_lto LINE...: nvlink runs these lines of shell in place of a link with LTO. It notes each link in ./links.
under_lto() {
  : >links
  script cuda/bin/nvlink 'case " $* " in' \
    "*' -dlto '* | *' -lto '*) echo lto >>'$PWD/links'" "$@" ';;' \
    "*.o*) echo plain >>'$PWD/links' ;;" \
    'esac' "exec '$CUDA/bin/nvlink' \"\$@\""
}

under_lto 'kill -KILL $$'
exits_with 137 gpu-ld main.o caller.o twice.o -o app
lacks 'device LTO failed' <stderr
same lto "$(xargs <links)"
[ ! -e app ] || fail "a failed link left its output"

under_lto "echo 'nvlink error   : cannot compile signal_ready' >&2" 'exit 1'
warns gpu-ld main.o caller.o twice.o -o app
says 'device LTO failed' signal_ready
same 'lto plain' "$(xargs <links)"
works app 'answer sm_90'
