#!/bin/bash
# A splice calls CUDA code while GHC compiles, and the program then gets the same code.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
kernels_module .
cat >Splice.hs <<'END'
{-# LANGUAGE TemplateHaskell #-}
import Kernels (run)
import Language.Haskell.TH

main :: IO ()
main = do
  value <- run
  putStrLn $ if value /= $(litE . integerL . toInteger =<< runIO run) then "the splice saw another value"
    else if value == 42 then "ok" else "got " ++ show value
END
ghc_registers -v0 Splice.hs caller.o twice.o -o app
registers app 'answer sm_90'
has '^(ok|got -[0-9]+)$' <seen
