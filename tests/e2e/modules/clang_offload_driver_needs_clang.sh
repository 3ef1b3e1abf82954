#!/bin/bash
# gcc would link objects of clang's new offload driver into a program with no kernels.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

need "$CLANG"
clang_cu caller --offload-new-driver
clang_cu twice --offload-new-driver
main_o
refused gpu-ld main.o caller.o twice.o -o app
says error caller.o --gpu-host=clang++

ar rcs libk.a caller.o twice.o
refused gpu-ld main.o libk.a -o app
says error 'libk.a(caller.o)' --gpu-host=clang++
