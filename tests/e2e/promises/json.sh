#!/bin/bash
# A plan still has each key of a release's, with its type, and the same values where they are not prose.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"
. "$HERE/releases.bash"

need_folder TEST_RELEASES
rdc_for '80 90' caller
rdc twice rival mangled
main_o
c_from plain 'int main(void) { return 0; }'
ar rcs libk.a twice.o rival.o
ar rcs libmangled.a mangled.o
gpu-ld -shared twice.o -o liblender.so
c_from rts 'void hs_init_ghc(void) {}'
ar rcs libHSrts.a rts.o
plain_toolkit
unset GPU_LD_TOOLKIT

# keys ARGUMENT...: prints lines such as `modules.[].file string`.
# shellcheck disable=SC2016 # For jq to expand.
keys() { plan 'paths as $path | "\($path | map(strings // "[]") | join(".")) \(getpath($path) | type)"' "$@"; }

facts() {
  plan '[.version, .output, .toolkit.root, .toolkit.version, .targets, [.dropped[].architecture],
    [.modules[] | [.file, .member, .architectures]], [.left_out[] | [.file, .member]],
    [.libraries[] | [.name, .path, .added]], [.bindings[] | [.name, .target, .file, .member]],
    .cache.state, .cache.folder]' "$@"
}

check() {
  local line
  while read -ra line; do
    as "$OLD" keys "${line[@]}" | tee -a seen >old
    keys "${line[@]}" >new
    all_kept "JSON keys" old new
    agree facts "${line[@]}"
  done <<END
main.o caller.o libk.a -o app
--gpu-cache=off --gpu-extern-c --gpu-cudart=shared main.o libmangled.a
--gpu-toolkit=$SCRATCH/work/cuda -shared caller.o twice.o -o libk.so
plain.o -L. -lHSrts
--gpu-arch=sm_90 -c $SRC/alone.cu
END
  if grep -q '^shared ' seen; then
    as "$OLD" keys main.o caller.o liblender.so | tee -a seen >old
    keys main.o caller.o liblender.so >new
    all_kept "JSON keys" old new
  fi
  # A list that was always empty, or a key that was always null, would hide what it holds.
  sed -n 's/ array$/.[]/p; s/ null$//p' seen | sort -u >holders
  same '' "$(comm -23 holders <(sed -n '/ null$/!s/ .*//p' seen | sort -u))"
}
with_each_release check
