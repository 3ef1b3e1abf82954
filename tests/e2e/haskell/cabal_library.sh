#!/bin/bash
# A cabal library ships CUDA code to another package, by its archive and by its shared library. The
# .cabal files hold all the settings.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
use_cabal
rdc caller twice
mkdir kernels
mv caller.o twice.o kernels
cat >kernels/Kernels.hs <<'END'
{-# LANGUAGE TemplateHaskell #-}
module Kernels (run) where
import Foreign.C.Types (CInt (..))
import Language.Haskell.TH.Syntax
[] <$ mapM_ (addForeignFilePath RawObject) ["caller.o", "twice.o"]
foreign import ccall "run" run :: IO CInt
END
package kernels kernels library 'exposed-modules: Kernels' 'build-depends: base, template-haskell' \
  'ghc-options: -pgml gpu-ld' 'ghc-shared-options: -pgml gpu-ld'
main_module app
package app app 'executable app' 'main-is: Main.hs' 'build-depends: base, kernels' 'ghc-options: -pgml gpu-ld'
echo 'packages: kernels app' >cabal.project

cabal build --offline app
program=$(find dist-newstyle -type f -name app)
needed "$program" | lacks libHSkernels
works "$program" 'answer sm_90'

cabal build --offline --enable-executable-dynamic app
needed "$program" | has libHSkernels
works "$program" 'answer sm_90'
