#!/bin/bash
# docs/examples/haskell builds and runs.
. "$(dirname "$0")/../lib.sh"
. "$HERE/example.bash"

need cabal
check_haskell_example "$PROJECT/docs/examples/haskell"
