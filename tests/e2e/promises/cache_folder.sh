#!/bin/bash
# A release and the program under test share one cache folder. Each makes right programs from it, and counts,
# trims and clears what the other stored. Neither need have a hit on the other's entries.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"
. "$HERE/releases.bash"

need_folder TEST_RELEASES
usual
rdc second
first=(main.o caller.o twice.o)
second=(main.o twice.o caller.o)
third=(main.o caller.o twice.o second.o)

counts() { echo "$(statistic entries) $(statistic hits) $(statistic misses)"; }
files() { find "$GPU_LD_CACHE" -type f -printf '%s %p\n' | sort -n; }

# take_turns WRITER READER
take_turns() {
  as "$1" miss "${first[@]}"
  as "$1" miss "${second[@]}"
  as "$1" hit "${first[@]}"
  same '2 1 2' "$(as "$2" counts)"
  agree statistic size

  # What the reader links is what it links without a cache, and leaves the writer's entries whole.
  as "$2" quiet gpu-ld "${first[@]}" -o app
  works app 'answer sm_90'
  as "$2" gpu-ld --gpu-cache=off "${first[@]}" -o uncached
  cmp app uncached
  as "$1" hit "${first[@]}"
  works app 'answer sm_90'
  agree counts

  # With room for little more than itself, a third entry must evict all others.
  find "$GPU_LD_CACHE" -type f -exec touch -d '2 days ago' {} +
  rm -rf alone
  GPU_LD_CACHE=$PWD/alone as "$2" miss "${third[@]}"
  local limit=$(($(GPU_LD_CACHE=alone files | sed -n '$s/ .*//p') * 3 / 2))
  as "$2" miss --gpu-cache-size=$limit "${third[@]}"
  same 1 "$(as "$1" statistic entries)"
  as "$2" hit "${third[@]}"

  as "$1" miss "${second[@]}"
  as "$2" gpu-ld --gpu-cache-clear
  same '' "$(files)"
}

check() {
  take_turns "$OLD" "$BIN"
  take_turns "$BIN" "$OLD"
}
with_each_release check
