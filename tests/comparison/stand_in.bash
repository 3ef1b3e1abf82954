# shellcheck shell=bash
# shellcheck disable=SC2154 # over_e2e puts the values of folder, name, compare and python in front of this text.

# Whether the line may be a link that can be made twice more. One that reads a pipe cannot.
may_be_a_link() {
  local word
  for word; do
    case $word in
      -c | -S | -E | -r | -dc | -dlink | - | --version | --explain* | --gpu-inspect | --gpu-doctor | */dev/*) return 1 ;;
    esac
    [ ! -p "$word" ] || return 1
  done
  [ -z "${COMPARING:-}${COLLECT_GCC:-}" ]
}

if may_be_a_link "$@"; then
  report=$(mktemp -p "$folder/reports")
  echo "== in $PWD" >"$report"
  COMPARING=1 TMPDIR=$folder/tmp GPU_LD_CACHE=$folder/cache \
    timeout 120 "$python" "$compare" --line "$folder/real/$name" "$@" >>"$report" 2>&1 </dev/null
fi
exec -a "$name" "$folder/real/$name" "$@"
