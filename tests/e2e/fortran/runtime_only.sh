#!/bin/bash
# Fortran that calls only the CUDA runtime gets it.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
cat >version.f90 <<'END'
interface
  integer function runtime_version(version) bind(c, name='cudaRuntimeGetVersion')
    integer :: version
  end function
end interface
integer :: version
if (runtime_version(version) == 0) print '(i0, a, i0)', version / 1000, '.', mod(version, 1000) / 10
end
END
quiet gpu-fc version.f90 -o app
same "$CUDA_VERSION" "$(./app)"
