#!/bin/bash
# Seeded. Whatever bytes change in an object or an archive, planning and inspecting end by themselves.
# A change may fall on bytes that nobody reads, so a single round may be accepted, but not every round.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

usual
ar rcs libk.a twice.o caller.o
RANDOM=1
: >outcomes
for round in {1..30}; do
  for file in caller.o libk.a; do
    cp $file "bad-$file"
    size=$(stat -c%s $file)
    # The headers are at the two ends.
    for at in $((RANDOM % 128)) $((size - 1 - RANDOM % 2000)) $((RANDOM % size)) $(($(fatbin_at $file) + RANDOM % 96)); do
      poke "bad-$file" "$at" 1 $RANDOM
    done
    for mode in --gpu-inspect '--explain main.o'; do
      # shellcheck disable=SC2086
      attempt "${CAPPED[@]}" gpu-ld $mode "bad-$file" libk.a >/dev/null
      case $STATUS in
        0) echo "accepted $mode bad-$file" >>outcomes ;;
        1)
          says 'gpu-ld: error: '
          echo "refused $mode bad-$file" >>outcomes
          ;;
        *) fail "round $round, $mode bad-$file: status $STATUS" ;;
      esac
      lacks 'bad_alloc|std::|ut of memory' <stderr
    done
  done
done
has '^refused '{--gpu-inspect,'--explain main.o'}' bad-'{caller.o,libk.a} '^accepted ' <outcomes
