# shellcheck shell=bash
#
# Seeded edits to a cabal project of two packages. Every edit changes a number that ends up both in host code and in the
# name of a kernel, so the program tells which state of each file it was made from.

export CUDAARCHS=90
declare -A value
PLACES=(library_source inner_header outer_header library_option app_source app_header app_option c_source haskell)

# cuda_file NAME SUM: prints a source whose function NAME gives the sum, and whose kernel has it as a template argument.
cuda_file() {
  echo "template <long N> __global__ void kernel_$1() {}"
  echo "extern \"C\" long $1() { void* volatile used = (void*)kernel_$1<$2>; return used ? $2 : 0; }"
}

# put FILE LINE...: writes the file only if that changes it, as an editor would.
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" | cmp -s - "$1" || printf '%s\n' "${@:2}" >"$1"
}

write_project() {
  local lines=('  default-language: Haskell2010' '  ld-options: -wrapper gpu-ld')
  put lib/lib.cabal 'cabal-version: 2.4' 'name: lib' 'version: 1' 'extra-source-files: include/outer.h include/deep/inner.h' \
    library '  exposed-modules: Lib' '  build-depends: base' '  include-dirs: include' '  install-includes: outer.h deep/inner.h' \
    '  c-sources: k.cu.c plain.c' "${lines[@]}" "  cc-options: -wrapper gpu-ld,-DOPTION=${value[library_option]}"
  put lib/include/deep/inner.h "#define INNER ${value[inner_header]}"
  put lib/include/outer.h '#include "deep/inner.h"' "#define OUTER (INNER + ${value[outer_header]})"
  put lib/k.cu.c '#include "outer.h"' "$(cuda_file in_library "OUTER + OPTION + ${value[library_source]}")"
  put lib/plain.c '#include "outer.h"' "long in_c(void) { return OUTER + ${value[c_source]}; }"
  put lib/Lib.hs 'module Lib where' 'foreign import ccall in_library :: IO Int' 'foreign import ccall in_c :: IO Int'

  put app/app.cabal 'cabal-version: 2.4' 'name: app' 'version: 1' 'extra-source-files: own.cuh' 'executable app' \
    '  main-is: Main.hs' '  build-depends: base, lib' '  c-sources: own.cu.c' "${lines[@]}" \
    "  cc-options: -wrapper gpu-ld -DOPTION=${value[app_option]}"
  put app/own.cuh "#define OWN ${value[app_header]}"
  put app/own.cu.c '#include "outer.h"' '#include "own.cuh"' "$(cuda_file in_app "OUTER + OWN + OPTION + ${value[app_source]}")"
  put app/Main.hs 'import Lib' 'foreign import ccall in_app :: IO Int' \
    "main = sequence [in_library, in_c, in_app, pure ${value[haskell]}] >>= print"
}

# is_current PROGRAM: it has the host code and the kernels of the files as they are, and no other kernels.
is_current() {
  local outer=$((value[inner_header] + value[outer_header]))
  local library=$((outer + value[library_option] + value[library_source]))
  local app=$((outer + value[app_header] + value[app_option] + value[app_source]))
  same "[$library,$((outer + value[c_source])),$app,${value[haskell]}]" "$("$1")"
  same "kernel_in_app<${app}l> kernel_in_library<${library}l>" \
    "$(gpu-ld --gpu-inspect "$1" | grep -o 'kernel_in_[a-z]*<[0-9]*l>' | sort -u | xargs)"
}

# edit_and_build SEED FOLDER COMMAND...: the command builds the program, below that folder. TEST_EDITS is how often.
edit_and_build() {
  local place last before edit number
  RANDOM=$1
  for place in "${PLACES[@]}"; do value[$place]=$RANDOM; done
  for ((edit = 0; edit <= ${TEST_EDITS:-30}; ++edit)); do
    if ((edit > 1 && RANDOM % 4 == 0)); then
      # This one takes the last edit back.
      place=$last
      number=$before
    else
      place=${PLACES[RANDOM % ${#PLACES[@]}]}
      number=$RANDOM
    fi
    echo "edit $edit: $place becomes $number"
    last=$place before=${value[$place]}
    value[$place]=$number
    write_project
    "${@:3}" 2>stderr || fail "the build failed: $(<stderr)"
    lacks 'gpu-ld:' <stderr
    is_current "$(find "$2" -type f -name app)"
  done
}

with_cabal() {
  export CABAL_DIR=$SCRATCH/cabal
  mkdir "$CABAL_DIR"
  : >"$CABAL_DIR/config"
  echo 'packages: lib app' >cabal.project
  edit_and_build "$1" dist-newstyle "$2" build app
  "$2" build app | has 'Up to date'
}
