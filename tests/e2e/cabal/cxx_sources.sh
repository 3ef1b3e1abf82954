#!/bin/bash
# With `cxx-options: -wrapper gpu-ld`, an edit of a header reaches the C++ files that include it.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
package app app $'extra-source-files: value.h\nexecutable app' 'main-is: Main.hs' 'build-depends: base' \
  'cxx-sources: value.cpp' 'cxx-options: -wrapper gpu-ld'
printf '%s\n' 'foreign import ccall "value" value :: IO Int' 'main = value >>= print' >app/Main.hs
printf '%s\n' '#include "value.h"' 'extern "C" long value() { return VALUE; }' >app/value.cpp
echo 'packages: app' >cabal.project

for value in 1 2; do
  echo "#define VALUE $value" >app/value.h
  build
  same $value "$(./program)"
done
