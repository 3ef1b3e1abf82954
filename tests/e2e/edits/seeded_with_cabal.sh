#!/bin/bash
# After each of 30 edits, the system's cabal builds the program of the files as they are.

. "$(dirname "$0")/../lib.sh"
. "$HERE/seeded.bash"

need cabal
with_cabal 1 cabal
