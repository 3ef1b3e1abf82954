#!/bin/bash
# ghc -shared gives a library that holds its own device link and names its runtime, so that gcc can link
# against it.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
kernels_module .
cat >Export.hs <<'END'
module Export where
import Foreign.C.Types (CInt (..))
import Kernels (run)
foreign export ccall "haskell_run" run :: IO CInt
END
quiet ghc -v0 -pgml gpu-ld -shared -dynamic -fPIC Export.hs caller.o twice.o -o libexport.so
nm -Du libexport.so | lacks RegisterLinkedBinary
needed libexport.so | has libcudart.so

c_from start 'void hs_init(int*, char***); int haskell_run(void);
  int start(void) { hs_init(0, 0); return haskell_run(); }'
main_o -Drun=start
ghc -v0 -dynamic -no-hs-main main.o start.o -L. -lexport -o app
works app 'answer sm_90'
