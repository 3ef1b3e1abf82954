#!/bin/bash
# OpenACC in C, with no CUDA object, is offloaded too.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
openacc_objects
c_from sum 'int run(void) {
  int sum = 0;
  #pragma acc parallel loop reduction(+:sum) copy(sum)
  for (int i = 0; i < 21; ++i) sum += 2;
  return sum;
}' -fopenacc
quiet gpu-ld main.o sum.o -o app
offloads app app run
same ok "$(./app)"
