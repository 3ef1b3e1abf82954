#!/bin/bash
# The recipe for cabal, and what the page says beside it.
. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need cabal
# An empty configuration names no package server.
export CABAL_DIR=$SCRATCH/cabal
mkdir "$CABAL_DIR"
: >"$CABAL_DIR/config"

follow cabal kernels.cu kernels.cu.c kernels.cabal Kernels.hs program/app.cabal program/App.hs cabal.project
app=$(find dist-newstyle -type f -name app)
greets "$app"

sed -i s/hello/edited/ kernels.cu
cabal build app
registers "$app" 'edited sm_90'
lacks hello <seen

blocks 'heading == "cabal" && language == "cabal" && file == ""' >>kernels.cabal
copy_from_page gpu/Gpu.hs
cabal repl -v0 app <<<launch | greeted
