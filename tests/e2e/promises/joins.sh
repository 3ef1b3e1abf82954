#!/bin/bash
# The stubs of a release and of this build hand modules to each other, in either direction and through a library
# that has itself joined another.
. "$(dirname "$0")/../lib.sh"

. "$HERE/releases.bash"
. "$HERE/../sharing/sharing.bash"

need_folder TEST_RELEASES
rdc audit tally

check() {
  # Release 1.0 neither joins nor can be joined.
  [ "$VERSION" != 1.0.0 ] || return 0

  as "$OLD" library tally tally.o
  program audit.o -ltally
  in_one_image audit set

  as "$OLD" program audit.o -ltally
  library tally tally.o
  in_one_image audit set

  review_o
  as "$OLD" library review review.o -ltally
  program audit.o -Wl,-u,run_second -lreview -ltally
  in_one_image audit review set

  as "$OLD" library tally tally.o
  library review review.o -ltally
  as "$OLD" program audit.o -Wl,-u,run_second -lreview -ltally
  in_one_image audit review set
}
with_each_release check
