#!/bin/bash
# The installed gpu-ld links the Haskell example that is installed beside it.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/installed.sh"
# shellcheck source=../examples/example.bash
. "$E2E/examples/example.bash"

need cabal
CUDAARCHS=90 check_haskell_example "$PREFIX/share/doc/gpu-ld/docs/examples/haskell"
