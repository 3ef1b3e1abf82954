#!/bin/bash
# A project that asks for a release's package finds this one, with all the functions and variables that it had.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/installed.sh"
. "$HERE/releases.bash"

need ninja
rdc caller twice
ar rcs libk.a caller.o twice.o
cp "$SRC/main.c" .
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(app C)
find_package(gpu-ld ${VERSION} REQUIRED NO_DEFAULT_PATH PATHS ${PREFIX})

get_cmake_property(commands COMMANDS)
get_cmake_property(variables VARIABLES)
set(names ${commands} ${variables})
list(FILTER names INCLUDE REGEX "(gpu|GPU)_(ld|LD)")
list(JOIN names "\n" names)
file(WRITE ${CMAKE_BINARY_DIR}/names "${names}\n")

add_executable(app main.c)
target_link_libraries(app ${CMAKE_SOURCE_DIR}/libk.a)
target_link_with_gpu_ld(app --gpu-cudart=shared)
END

# build FOLDER PREFIX
build() {
  cmake -G Ninja -B "$1" -DVERSION="$version" -DPREFIX="$2" >/dev/null
  cmake --build "$1"
  works "$1/app" 'answer sm_90'
}

check() {
  # Release 1.1 calls itself 1.0.0.
  version=$("$OLD/gpu-ld" --gpu-version | cut -d ' ' -f 2)
  build old "$OLD/.."
  build new "$PREFIX"
  has '^target_link_with_gpu_ld$' <old/names
  all_kept "CMake names" old/names new/names
  same "$(needed old/app)" "$(needed new/app)"
}
with_each_release check
