#!/bin/bash
# With the page's lines, capi and c2hs get the chosen toolkit's headers, ghci works under either way of naming the
# sublibrary, and the package is fit for Hackage.

. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"
. "$TOOLS/toolkits.sh"

need cabal c2hs haddock
need_folder TEST_NEW_CABAL
export CABAL_DIR=$SCRATCH/cabal
mkdir "$CABAL_DIR"
: >"$CABAL_DIR/config"
own_toolkit
headers=$(gpu-ld --gpu-print=include)
rm "$headers"
cp -as "$CUDA_INCLUDE/." "$headers"
printf '%s\n' '#define SEVEN 7' 'static inline long seven(void) { return 7; }' >"$headers/of_toolkit.h"

copy_from_page kernels.cu kernels.cu.c kernels.cabal Kernels.hs gpu/Gpu.hs program/app.cabal cabal.project
blocks 'heading == "cabal" && language == "cabal" && file == ""' >>kernels.cabal
: >LICENSE
sed -i -e 's/depends: base$/& <5/' -e 's/modules: Kernels/&, Capi/' \
  -e '/^version/a synopsis: Kernels\ndescription: Some kernels.\ncategory: GPU\nmaintainer: nobody\nlicense: MIT\nlicense-file: LICENSE' kernels.cabal
printf '%s\n' '{-# LANGUAGE CApiFFI #-}' 'module Capi where' 'foreign import capi "of_toolkit.h seven" seven :: IO Int' >Capi.hs
printf '%s\n' 'import Capi' 'import Kernels' 'main = seven >>= print' >program/App.hs
same 7 "$(cabal run -v0 app)"
for cabal in cabal "$TEST_NEW_CABAL/bin/cabal"; do "$cabal" check | has 'No errors or warnings'; done
cabal haddock --haddock-for-hackage kernels
test -s dist-newstyle/kernels-1-docs.tar.gz

sed -i 's/cabal-version: 2.4/cabal-version: 3.4/; s/depends: gpu/depends: kernels:gpu/' kernels.cabal
"$TEST_NEW_CABAL/bin/cabal" repl -v0 app <<<launch | greeted

printf '%s\n' 'module Constant where' '#include <of_toolkit.h>' 'constant = {#const SEVEN#} :: Int' >Constant.chs
printf '%s\n' 'import Constant' 'main = print constant' >program/App.hs
sed -i 's/Capi/&, Constant/' kernels.cabal
same 7 "$("$TEST_NEW_CABAL/bin/cabal" run -v0 --builddir=by-option --c2hs-options='--cppopts=-wrapper --cppopts=gpu-ld' app)"
sed -i "/cc-options/a\\$(blocks 'heading == "cabal" && /cpp-options/')" kernels.cabal
same 7 "$("$TEST_NEW_CABAL/bin/cabal" run -v0 app)"
