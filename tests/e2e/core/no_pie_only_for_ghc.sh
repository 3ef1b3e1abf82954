#!/bin/bash
# -no-pie is added to a line that names GHC's runtime and does not choose the kind of output.
. "$(dirname "$0")/../lib.sh"

c_from plain 'int main(void) { return 0; }'
c_from rts 'void hs_init_ghc(void) {}'
for name in HSrts HSrts_thr HSrts-1.0.2; do ar rcs "lib$name.a" rts.o; done

# as_gcc_with ADDED ARGUMENT...
as_gcc_with() {
  gcc -Wl,--no-as-needed ${1:+"$1"} plain.o -L. "${@:2}" -o theirs
  gpu-ld plain.o -L. "${@:2}" -o ours
  cmp theirs ours
}

for runtime in -lHSrts -lHSrts_thr -lHSrts-1.0.2 libHSrts.a; do as_gcc_with -no-pie "$runtime"; done
for kind in -shared -r -pie -static-pie -no-pie; do as_gcc_with '' -lHSrts "$kind"; done
as_gcc_with -Wl,--as-needed -lm

# A library that only has such a name is not GHC's.
c_from other 'int list_closure, table_info;'
rm libHSrts.a
ar rcs libHSrts.a other.o
gcc -shared other.o -o libHSL.so
for library in -lHSrts -lHSL; do
  gcc plain.o -L. -Wl,--as-needed $library -lm -o theirs
  gpu-ld plain.o -L. -Wl,--as-needed $library -lm -o ours
  cmp theirs ours
  same '[]' "$(plan .additions plain.o -L. $library)"
done
