#!/bin/bash
# A test suite links, beside the library or with CUDA files of its own.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
main_module kernels/test
cp Main.hs kernels/Own.hs
printf '%s\n' 'test-suite uses' '  type: exitcode-stdio-1.0' '  main-is: Main.hs' '  hs-source-dirs: test' \
  '  build-depends: base, kernels' '  default-language: Haskell2010' \
  'test-suite own' '  type: exitcode-stdio-1.0' '  main-is: Own.hs' '  build-depends: base' \
  '  default-language: Haskell2010' '  c-sources: cbits/caller.cu.c cbits/twice.cu.c' \
  '  cc-options: -wrapper gpu-ld' '  ld-options: -wrapper gpu-ld' >>kernels/kernels.cabal
cabal test --offline kernels | has 'uses: PASS' 'own: PASS'
for suite in uses own; do works "$(find dist-newstyle -type f -name $suite)" 'answer sm_90'; done
