#!/bin/bash
# A CUDA source gets the side files and the rule for make that gcc gives a C++ source, under each spelling.
. "$(dirname "$0")/../lib.sh"

need_time

# after COMPILER SOURCE FLAG...: prints the files that it made, and the targets and own headers of their rules.
after() (
  mkdir -p "$1/o"
  cd "$1"
  echo '#define H 0' >h.h
  printf '%s\n' '#include "h.h"' 'int main() { return H; }' >"$2"
  "$@"
  rm "$2"
  # -save-temps also keeps the response file in which the host compiler gets our flags.
  find . -type f ! -name '*.args.?' | sed 's/\.c\(pp\|u\)\././' | sort
  find . -name '*.d' -exec grep -oE '^[^ /][^ ]*:|\bh\.h' {} + | grep -v '^k\.c' | sort -u || true
  rm -r "../$1"
)
while read -ra flags; do
  same "$(after g++ k.cpp "${flags[@]}")" "$(after gpu-c++ k.cu "${flags[@]}")"
done <<'END'
-c -Wp,-MMD,o/.k.d -o o/x.o
-c -Wp,-MD,k.d,-MT,target -Wp,-DX -save-temps=obj -o o/x.o
-c -Xpreprocessor -MMD -Xpreprocessor rule.d -P -dM -fdump-tree-original
-MMD --coverage -g -gsplit-dwarf -fstack-usage -o o/x
-MMD --coverage
END
