#!/bin/bash
# Go's cgo probes its compiler, links a trial program, and then links the real one.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need go
go_project "#cgo LDFLAGS: -L\${SRCDIR} -lk"
CC=gpu-ld quiet go build -o app
works app 'answer sm_90'

# The same package as a shared library for C.
lines export.go 'package main' 'import "C"' '//export go_main' 'func go_main() { main() }'
CC=gpu-ld quiet go build -buildmode=c-shared -o "$PWD/out/libgo_app.so"
cp out/libgo_app.so .
c_from start 'void go_main(void); int main(void) { go_main(); }'
gcc start.o -L. -lgo_app -o from_c
works from_c 'answer sm_90'
