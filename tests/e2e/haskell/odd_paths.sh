#!/bin/bash
# Names that GHC must quote in its response file reach the link intact.
. "$(dirname "$0")/../lib.sh"
. "$HERE/haskell.bash"

need ghc
rdc caller twice
folder='a "b" c,d'
mkdir "$folder"
mv caller.o twice.o "$folder"
quiet ghc -v0 -pgml gpu-ld Main.hs "$folder/caller.o" "$folder/twice.o" -o 'my app'
works 'my app' 'answer sm_90'
