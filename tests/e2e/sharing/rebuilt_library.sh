#!/bin/bash
# A joined library may change its host code. If its device code changes or grows, the program stops.
. "$(dirname "$0")/../lib.sh"
. "$HERE/sharing.bash"

rdc audit tally twice
variant biased tally -DBIAS=1
c_from extra 'int extra(void) { return 1; }'
for link in library nvcc_library; do
  $link tally tally.o
  program audit.o -ltally
  $link tally tally.o extra.o
  in_one_image audit set

  for objects in biased.o 'tally.o twice.o'; do
    # shellcheck disable=SC2086
    $link tally $objects
    stops '.*libtally.so.* changed.* link app again'
    exits_with 1 gpu-ld --gpu-inspect app >report
    says 'libtally.so has changed since app joined it'
  done
  program audit.o -ltally
  in_one_image audit set
done
