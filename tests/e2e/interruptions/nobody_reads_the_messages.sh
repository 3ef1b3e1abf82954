#!/bin/bash
# As after `2>&1 | head`: a write to the pipe raises SIGPIPE in the middle of the link. gpu-ld cleans up, and
# then dies of that signal.
. "$(dirname "$0")/../lib.sh"

usual
mkfifo pipe
# shellcheck disable=SC2094
exec 7<>pipe 8>pipe 7<&-
for inputs in 'caller.o twice.o' caller.o; do
  # shellcheck disable=SC2086
  "$TOOLS/supervise" -- gpu-ld --gpu-verbose main.o $inputs -o app >outcome 2>&8
  same 'signal PIPE' "$(<outcome)"
  no_temporaries
  [ ! -e app ] || fail "SIGPIPE left the output"
done
