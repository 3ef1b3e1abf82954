#!/bin/bash
# On generated programs, the selection is what mold really takes.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/differential.sh"

need ld.mold
differential host mold
