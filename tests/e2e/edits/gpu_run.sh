#!/bin/bash
# --gpu-run serves a build however it finds its tools, keeps the user's choices, and ends as the command does.

. "$(dirname "$0")/../lib.sh"

export XDG_DATA_HOME="$SCRATCH/my data"
usual
# shellcheck disable=SC2016 # For the inner shell.
for tool in nvcc g++ cc '$CC' '$CXX' '"$NVCC"' '"$CUDACXX"' '"$CUDA_HOME/bin/nvcc"'; do
  quiet gpu-ld --gpu-run sh -c "$tool main.o caller.o twice.o -o app"
  registers app 'answer sm_90'
done
quiet gpu-ld --gpu-cudart=shared --gpu-run gpu-ld --gpu-run -- g++ main.o caller.o twice.o -o app
needed app | has libcudart.so
readelf -d app | lacks overlays

# shellcheck disable=SC2016
CC='g++ -O1' gpu-ld --gpu-run sh -c '$CC --explain main.o caller.o twice.o' | has 'g\+\+ .* -O1'

exits_with 7 gpu-ld --gpu-run sh -c 'exit 7'
exits_with 127 gpu-ld --gpu-run no-such-command
says 'cannot find the command no-such-command'
rm app
refused gpu-ld --gpu-run
says 'needs a command'
refused gpu-ld --gpu-seal --gpu-run true
says '--gpu-seal cannot be given to a whole build'

# CMake records the overlay, so later builds need no --gpu-run. It would make no device link here.
export XDG_DATA_HOME=$SCRATCH/data
cp "$SRC"/{main.c,caller.cu,twice.cu,launch.cuh} .
printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(app C CUDA)' 'find_package(CUDAToolkit REQUIRED)' \
  'add_executable(app main.c caller.cu twice.cu)' 'target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-rdc=true>)' >CMakeLists.txt
CUDAARCHS=90 gpu-ld --gpu-run cmake -B build
cmake --build build
works build/app 'answer sm_90'
