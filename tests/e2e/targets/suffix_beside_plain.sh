#!/bin/bash
# A suffixed target replaces the plain one only if it runs wherever that does, and `all-major` adds to other targets.
. "$(dirname "$0")/../lib.sh"

need_time
main_o
rdc_for '90 90a 120 120a' alone
same 'sm_90a sm_120 sm_120a' "$(targets main.o alone.o)"
quiet gpu-ld main.o alone.o -o app
works app 'alone sm_90a sm_120 sm_120a'

rdc_for 120a twice
rdc_for 120 caller
warns gpu-ld main.o caller.o twice.o -o app
says 'caller.o was built for sm_120' twice.o

quiet gpu-ld --gpu-arch=all-major,sm_90a -c "$SRC/twice.cu"
targets --gpu-arch=all-major,sm_90a twice.o | has '^sm_75 sm_80 sm_90a sm_100 .*sm_120$'
gpu-ld --gpu-inspect twice.o | has compute_120
