#!/bin/bash
# ghci and Template Haskell run the package's kernel, in it and in a dependent.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
result='^(42|-[0-9]+)$'
[ "$(gpu_number)" != 90 ] || result='^42$'
cabal repl -v0 --offline kernels <<<'run >>= print' | has "$result"
loadable kernels
for target in lib:kernels app; do
  cabal repl -v0 --offline $target <<<'Kernels.run >>= print' | has "$result"
done

sed -i 's/base, kernels/&, template-haskell/' app/app.cabal
cat >app/Main.hs <<'END'
{-# LANGUAGE TemplateHaskell #-}
import Kernels (run)
import Language.Haskell.TH (runIO, stringE)

main :: IO ()
main = putStrLn $(runIO run >>= stringE . show)
END
build
./program | has "$result"
