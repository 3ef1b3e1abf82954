#!/bin/bash
# Sources that share a module link in one step, and the .mod file lands only where gfortran puts it.
. "$(dirname "$0")/../lib.sh"
. "$HERE/fortran.bash"

need gfortran
rdc caller twice
ar rcs libk.a caller.o twice.o
cat >kernels.f90 <<'END'
module kernels
  interface
    integer function run() bind(c)
    end function
  end interface
end module
END
sed -e '/^  interface/,/end interface/d' -e 's/^  implicit none/  use kernels/' "$HERE/main.f90" >main.f90

mkdir mod
quiet gpu-fc -J mod kernels.f90 main.f90 libk.a -o app
same ./mod/kernels.mod "$(find . -name '*.mod')"
works app 'answer sm_90'

rm mod/kernels.mod
gpu-fc --explain kernels.f90 main.f90 libk.a -o app | has 'caller\.o'
same '' "$(find . -name '*.mod')"
no_temporaries
