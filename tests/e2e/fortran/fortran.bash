# shellcheck shell=bash

need gfortran

# fortran_main: main.o does what main.c does, from main.f90.
fortran_main() {
  cp "$HERE/main.f90" .
  gfortran -c main.f90
}

# openacc_objects: main.o calls hand_over.o, which passes device memory to the loop in double_all.o.
openacc_objects() {
  need "$(gcc -dumpmachine)-accel-nvptx-none-gcc-$(gcc -dumpversion)"
  cached double_all.o "$HERE/double_all.f90" gfortran -c -O2 -fPIC -fopenacc
  cp "$HERE/hand_over.cu" .
  rdc hand_over
  main_o
  # libgomp loads this at run time, so a collected program needs a copy.
  cp -L "$(gcc -print-file-name=libgomp-plugin-nvptx.so.1)" .
}

# offloads PROGRAM FILE FUNCTION: FILE holds the function's loop as PTX, and the program hands an image
# to libgomp.
offloads() {
  strings "$2" | has "\\.entry $3.*_omp_fn"
  LD_LIBRARY_PATH=. gdb -nx -batch -iex 'set debug-file-directory' -ex 'set breakpoint pending on' \
    -ex 'break GOMP_offload_register_ver' -ex run "./$1" 2>&1 </dev/null | has 'Breakpoint 1(\.[0-9]+)?, '
}
