#!/bin/bash
# strace delivers the signal exactly as gpu-ld makes a folder, starts or reaps a child, stores the entry
# or cleans up, which are the moments that a timer would miss.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

usual
export LSAN_OPTIONS=detect_leaks=0
line=(gpu-ld main.o caller.o twice.o -o app)
"${line[@]}"
mv app whole
entries | xargs rm
strace -qq -e signal=none -e trace='/^(mkdir|clone|v?fork|wait|rename|rmdir|unlink)' -o trace "${line[@]}"

while read -r count call; do
  for nth in $(printf '%s\n' 1 2 "$count" | sort -un); do
    ((nth <= count)) || continue
    rm -f app
    entries | xargs rm -f
    outcome=$("$TOOLS/supervise" -- strace -qq -o injected -e trace="$call" \
      -e inject="$call:signal=TERM:when=$nth" "${line[@]}")
    # A call that polls is not made equally often in each run.
    grep -q SIGTERM injected || (($(grep -c "^$call" injected) >= nth)) || continue
    [ "$outcome" = 'signal TERM' ] || fail "at $call number $nth: $outcome"
    [ -z "$(ls -A "$TMPDIR")" ] || fail "at $call number $nth, left: $(ls -AR "$TMPDIR")"
    [ ! -e app ] || cmp app whole
  done
done < <(grep -o '^[a-z0-9]*' trace | sort | uniq -c)

"${line[@]}"
cmp app whole
