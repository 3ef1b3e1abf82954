#!/bin/bash
# A dependent with no setting links statically, with -dynamic and for profiling.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
build
works program 'answer sm_90'
needed program | lacks libHS

build --enable-executable-dynamic
works program 'answer sm_90'
needed program | has libHSkernels

build --enable-profiling
works program 'answer sm_90'
./program +RTS --info | has 'RTS way.*_p'
