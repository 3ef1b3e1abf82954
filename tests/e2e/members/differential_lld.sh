#!/bin/bash
# On generated programs, the selection is what lld really takes.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/differential.sh"

need ld.lld
differential host lld
