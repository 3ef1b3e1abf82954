#!/bin/bash
# Apart from the temporary folder's name, the commands of the plan are the ones that a link starts.
. "$(dirname "$0")/../lib.sh"

usual
plan '.commands[].argv[1:] | join(" ")' --gpu-cache=off main.o caller.o twice.o -o app >planned
LSAN_OPTIONS=detect_leaks=0 strace -f -z -qq -s 9999 -e trace=execve -e signal=none -o trace \
  gpu-ld --gpu-cache=off main.o caller.o twice.o -o app
sed -En 's/^[^[]*\["[^"]*", "(.*)"\], .*/\1/p' trace | sed 's/", "/ /g; s/\\"/"/g' >ran
sed -i -E "s#$TMPDIR/[^/ ]+#TEMPORARY#g" planned ran
(($(wc -l <planned) >= 2)) || fail "too few commands: $(cat planned)"
while read -r command; do
  grep -qxF -- "$command" ran || fail "planned: $command"$'\n'"ran: $(cat ran)"
done <planned
