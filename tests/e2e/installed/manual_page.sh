#!/bin/bash
# The manual page renders without complaint under each name, and has every option.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/installed.sh"

need man
mapfile -t all < <(options)
((${#all[@]} > 15)) || fail "--gpu-help lists ${#all[@]} options"
for name in gpu-ld gpu-cc gpu-c++ gpu-fc gpu-nvcc; do
  LC_ALL=C MANWIDTH=200 man --warnings -M "$PREFIX/share/man" "$name" >page 2>stderr
  same '' "$(cat stderr)"
  has '^NAME' '^EXIT STATUS' "${all[@]}" <page
done
