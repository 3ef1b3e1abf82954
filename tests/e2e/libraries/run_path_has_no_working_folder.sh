#!/bin/bash
# An entry that is empty or relative makes the loader search the working folder. None comes of our run path,
# whether CMake cuts its own part out at the install or not.
. "$(dirname "$0")/../lib.sh"

cudart=$(dirname "$(realpath "$CUDA_LIB/libcudart.so")")
echo 'int one(void) { return 1; }' >one.c
echo 'int cudaGetDeviceCount(int*), one(void); int main(void) { int n; cudaGetDeviceCount(&n); return !one(); }' >main.c
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(p C)
add_library(one SHARED one.c)
foreach(name plain moved)
  add_executable(${name} main.c)
  target_link_libraries(${name} one cudart)
endforeach()
set_target_properties(moved PROPERTIES INSTALL_RPATH /opt/own LINK_FLAGS -Wl,-rpath,/opt/first)
install(TARGETS plain moved)
END
CC=gpu-cc cmake -B build -DCMAKE_INSTALL_PREFIX="$PWD/prefix" >/dev/null
cmake --build build >/dev/null
build/plain
cmake --install build >/dev/null
same "$cudart" "$(run_path prefix/bin/plain | paste -sd:)"
same "/opt/first:$cudart:/opt/own" "$(run_path prefix/bin/moved | paste -sd:)"

link=(gpu-ld --gpu-cudart=shared main.c one.c -o app)
quiet "${link[@]}" -Xlinker -rpath -Xlinker ''
same "$cudart" "$(run_path app | paste -sd:)"

# gcc would have taken this variable, had we added nothing.
LD_RUN_PATH=/opt/inherited quiet "${link[@]}"
same "/opt/inherited:$cudart" "$(run_path app | paste -sd:)"

mkdir a:b
cp "$CUDA_LIB/libcudart.so" a:b
warns "${link[@]}" a:b/libcudart.so
says a:b 'no run path'
same '' "$(run_path app)"
