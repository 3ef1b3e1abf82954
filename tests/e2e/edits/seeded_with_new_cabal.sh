#!/bin/bash
# After each of 30 edits, a recent cabal builds the program of the files as they are.

. "$(dirname "$0")/../lib.sh"
. "$HERE/seeded.bash"

need_folder TEST_NEW_CABAL
with_cabal 2 "$TEST_NEW_CABAL/bin/cabal"
