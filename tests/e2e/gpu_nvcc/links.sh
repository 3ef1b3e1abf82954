#!/bin/bash
# A link by gpu-nvcc means what it does to nvcc, and gets the cache, the causes and the check.
. "$(dirname "$0")/../lib.sh"

usual
quiet gpu-nvcc main.o caller.o twice.o -o app
works app 'answer sm_90'
same 0 "$(device_links gpu-nvcc -arch=sm_90 -ccbin gpu-c++ main.o caller.o twice.o -o app)"
[ -n "$(gpu_number)" ] || quiet gpu-nvcc -arch=native main.o caller.o twice.o -o app

for name in nvcc gpu-nvcc; do exits_with 255 "$name" -arch=sm_90 main.o caller.o -o broken; done
says 'twice(int)'

# Libraries come after the objects wherever they stand, and g++ links even if -ccbin names gcc.
c_from sine 'double sin(double); double sine(double x) { return sin(x); }'
c_from user 'double sine(double); int main(int n) { return sine(n) < 0; }'
gcc -shared sine.o -lm -o libsine.so
# shellcheck disable=SC2016 # It is for the loader.
quiet gpu-nvcc -lsine -L. -Xlinker '--as-needed,-rpath=\\$ORIGIN' user.o -o app
./app
quiet gpu-nvcc -ccbin gcc user.o sine.o -o app
./app

# The line may be spread over variables and files.
cp twice.o "it's.o"
printf '%s\r\n' '"caller.o"' "it's.o" >objects.rsp
NVCC_PREPEND_FLAGS='-o lost -cudart shared' NVCC_APPEND_FLAGS='-o app' quiet gpu-nvcc main.o --options-file objects.rsp
needed app | has libcudart
works app 'answer sm_90'
