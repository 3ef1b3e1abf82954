#!/bin/bash
# The stub borrows, joins and stops on aarch64 too.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"
. "$HERE/sharing.bash"

need aarch64-linux-gnu-g++
cross_toolkit
for name in audit tally caller twice; do cross_rdc $name; done
aarch64-linux-gnu-gcc -c "$SRC/main.c"
library twice twice.o
program caller.o -ltwice
registers app 'answer sm_90'

# The second has no device link, so its constructors call the program's stub.
for option in -s -nodlink; do
  cross_rdc tally
  library tally $option tally.o
  program audit.o -ltally
  registers app 'audit sm_90' 'set sm_90'
  same 1 "$(grep -c '^image' seen)"

  cross_rdc tally -DBIAS=1
  library tally $option tally.o
  registered app | has '^gpu-ld: .*libtally.so.* changed' '^exit 127$'
done
