#!/bin/bash
# The differences that the comparison lets pass are those of the manual's table.
. "$(dirname "$0")/../lib.sh"

sed -n '/^## In the output/,/^## /s/^| \*\*\([^*]*\)\*\* .*/\1/p' "$PROJECT/docs/differences.md" | sort >listed
has 'Run path' <listed
"$PROJECT/tests/comparison/run" --known | sort | diff listed -

sed -n 's/^\([A-Z][^:]*\): .*/\1/p' "$PROJECT/tests/comparison/rescued" | sort -u >rows
has Joins <rows
while read -r row; do has "^\| \*\*$row\*\* " <"$PROJECT/docs/differences.md"; done <rows
