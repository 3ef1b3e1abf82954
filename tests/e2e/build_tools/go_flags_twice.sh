#!/bin/bash
# Go repeats CGO_LDFLAGS for each package that uses cgo, and each module is still linked once.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need go
go_project ''
CC=gpu-cc CGO_LDFLAGS="$PWD/libk.a --gpu-cudart=shared" quiet go build -o app
works app 'answer sm_90'
same 1 "$(grep -c '^kernel answer' seen)"
needed app | has libcudart
