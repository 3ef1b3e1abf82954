#!/bin/bash
# A script or ccache called nvcc, on PATH or in CUDACXX, leads to the toolkit whose nvcc it runs.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

usual
line=(main.o caller.o twice.o -o app)
mirror one
mirror two
without_nvcc

script wrappers/nvcc "exec '$PWD'/\"\$WHICH\"/bin/nvcc \"\$@\""
for WHICH in one two; do
  export WHICH
  same "$PWD/$WHICH" "$(CUDACXX=wrappers/nvcc chosen_toolkit "${line[@]}")"
  same "$PWD/$WHICH" "$(PATH=$PWD/wrappers:$PATH chosen_toolkit "${line[@]}")"
  PATH=$PWD/wrappers:$PATH quiet gpu-ld "${line[@]}"
  works app 'answer sm_90'
done

mkdir launcher
ln -s "$(command -v ccache)" launcher/nvcc
PATH=$PWD/two/bin:$PATH
same "CUDACXX $PWD/two" "$(CUDACXX=$PWD/launcher/nvcc plan '.toolkit | "\(.reason) \(.root)"' "${line[@]}")"
