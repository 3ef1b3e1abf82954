#!/bin/bash
# g++ links programs and shared libraries with bfd, gold, lld and mold.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/hosts.sh"

need ld.gold ld.lld mold
with_each_linker g++
