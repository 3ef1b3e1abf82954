#!/bin/bash
# On generated programs, the selection is what gold really takes.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/differential.sh"

need ld.gold
differential host gold
