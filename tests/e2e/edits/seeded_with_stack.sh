#!/bin/bash
# After each of 30 edits, stack builds the program of the files as they are.

. "$(dirname "$0")/../lib.sh"
. "$HERE/seeded.bash"

need stack ghc
export STACK_ROOT=$SCRATCH/stack
mkdir "$STACK_ROOT"
echo 'install-ghc: false' >"$STACK_ROOT/config.yaml"
printf '%s\n' "resolver: ghc-$(ghc --numeric-version)" 'system-ghc: true' 'packages: [lib, app]' >stack.yaml
edit_and_build 3 app/.stack-work/dist stack build
