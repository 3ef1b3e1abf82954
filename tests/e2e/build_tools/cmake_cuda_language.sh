#!/bin/bash
# A project that enables the CUDA language keeps working. CMake's own device link is replaced
# without a word, and a missing one is made.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need_time
cp "$SRC"/{caller.cu,twice.cu,launch.cuh} .
cmake_project 'C CXX CUDA' 'set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)' \
  'add_library(k STATIC caller.cu twice.cu)' \
  'add_library(main OBJECT main.cpp)' \
  'add_executable(linked)' 'target_link_libraries(linked main k)' \
  'set_target_properties(linked PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON LINKER_LANGUAGE CXX)' \
  'add_executable(unlinked)' 'target_link_libraries(unlinked main k)' \
  'set_target_properties(unlinked PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF LINKER_LANGUAGE CXX)'
mv main.c main.cpp
CC=gpu-cc CXX=gpu-c++ CUDAARCHS=90 cmake -B build
cmake --build build --target k main

export GPU_LD_CACHE=off
same 2 "$(device_links cmake --build build --target linked 2>log)"
lacks 'gpu-ld: ' <log
works build/linked 'answer sm_90'

same 1 "$(device_links cmake --build build --target unlinked)"
works build/unlinked 'answer sm_90'
