# shellcheck shell=bash
#
# These tests hold the program under test to two promises, and ask real builds of the releases what was promised.
#
#  1. A build written against a release's names, options, variables, exit statuses, JSON or CMake package works
#     with every later release. These may add options and JSON keys, and may correct a wrong result.
#  2. What a release stored stays usable: sealed objects, device links, shared libraries and the cache folder.
#
# Each line of ./releases is a version and its commit, which `.ci/setup all` installs in TEST_RELEASES/VERSION.

need_folder TEST_RELEASES

# with_each_release FUNCTION: calls it in a copy of the current folder, with an empty cache. VERSION is the
# release's, and OLD is the folder of its programs, as BIN is for those under test.
with_each_release() {
  local versions
  mapfile -t versions < <(cut -d ' ' -f 1 "$HERE/releases")
  for VERSION in "${versions[@]}"; do
    OLD=$TEST_RELEASES/$VERSION/bin
    need "$OLD/gpu-ld"
    rm -rf "$GPU_LD_CACHE"
    cp -a "$SCRATCH/work" "$SCRATCH/$VERSION"
    cd "$SCRATCH/$VERSION" || exit
    "$1"
  done
}

# as FOLDER COMMAND...: runs it with the programs in that folder, which is OLD or BIN, first on PATH.
as() { PATH=$1:$PATH "${@:2}"; }

# agree COMMAND...: it prints something with the release, and the same with the program under test.
agree() {
  local old new
  old=$(as "$OLD" "$@")
  new=$(as "$BIN" "$@")
  [ -n "$old" ] || fail "nothing to compare from: $*"
  [ "$old" = "$new" ] || fail "$*: release $VERSION gives '$old', this one '$new'"
}

# all_kept WHAT OLD_FILE NEW_FILE: the first has lines, and the second has each of them.
all_kept() {
  local lost
  [ -s "$2" ] || fail "found no $1 of release $VERSION"
  lost=$(comm -23 <(sort -u "$2") <(sort -u "$3"))
  [ -z "$lost" ] || fail "these $1 of release $VERSION are gone: $lost"
}
