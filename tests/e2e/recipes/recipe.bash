# shellcheck shell=bash
#
# Follows the pages of docs/recipes. There a code block after a line such as "`main.c`:" is that file, and the sh
# blocks under a heading are that recipe's commands.

PAGES=("$PROJECT"/docs/recipes.md "$PROJECT"/docs/recipes/*.md)
export CUDAARCHS=90

# blocks CONDITION: prints the code blocks that meet an awk condition on heading, file and language.
blocks() {
  awk '
    /^```/ { inside = !inside; language = substr($0, 4); if (!inside) file = ""; next }
    inside { if ('"$1"') print; next }
    /^##? / { heading = $0; sub(/^#+ /, "", heading) }
    /^`[^`]+`:$/ { file = substr($0, 2, length($0) - 3) }' "${PAGES[@]}"
}

copy_from_page() {
  local file
  for file; do
    mkdir -p "$(dirname "$file")"
    blocks "file == \"$file\"" >"$file"
    [ -s "$file" ] || fail "the page has no $file"
  done
}

# follow HEADING FILE...: writes those files of the page, then runs the commands under the heading. In every
# recipe the plan must be there to be seen.
follow() {
  copy_from_page "${@:2}"
  blocks "heading == \"$1\" && language == \"sh\"" >"$SCRATCH/commands"
  [ -s "$SCRATCH/commands" ] || fail "the page has no commands under '$1'"
  GPU_LD_EXPLAIN_TO=$SCRATCH/plans bash -ex "$SCRATCH/commands"
  has "^Commands$" <"$SCRATCH/plans"
}

# greets PROGRAM: it registers the page's kernel and gets through launch().
greets() {
  registers "$1" 'hello sm_90'
  greeted <seen
  [ -z "$TEST_COLLECT" ] || "$TOOLS/collect" "$TEST_COLLECT" "$TEST_NAME" "$1"
}

# greeted: standard input has what launch() prints on this machine.
greeted() {
  if [ "$(gpu_number)" = 90 ]; then has '(^|> )ok$'; else has '(^|> )(ok|CUDA error: .*)$'; fi
}
