#!/bin/bash
# Each way for a link to end gives the status that it gave.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"
. "$HERE/releases.bash"

need_folder TEST_RELEASES
usual
line=(main.o caller.o twice.o -o app)

ending() {
  rm -f app held
  "$TOOLS/supervise" "$@" 2>stderr
  lacks 'internal error' <stderr
  [ ! -e app ] || echo "with an output"
}

check() {
  agree ending -- gpu-ld "${line[@]}"
  agree ending -- gpu-ld --gpu-arhc=sm_90 "${line[@]}"
  agree ending -- gpu-ld --gpu-cudart=both "${line[@]}"
  agree ending -- gpu-ld --gpu-host=no-such-gcc "${line[@]}"
  agree ending -- gpu-ld main.o caller.o -o app
  agree ending -- gpu-ld caller.o twice.o -o app
  agree ending -- gpu-ld --gpu-inspect --gpu-arch=sm_90 caller.o
  agree ending -- gpu-ld --gpu-inspect --gpu-arch=sm_80 caller.o

  rm -rf "$GPU_LD_CACHE"
  watch_steps
  for mishap in 'exit 37' "kill -KILL \$\$"; do
    before link "$mishap"
    agree ending -- gpu-ld "${line[@]}"
  done
  hold link
  agree ending --when held --send TERM -- gpu-ld "${line[@]}"
  unset GPU_LD_HOST GPU_LD_TOOLKIT
}
with_each_release check
