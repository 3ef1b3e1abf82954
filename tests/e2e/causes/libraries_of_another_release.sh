#!/bin/bash
# A shared library needs a CUDA library that the linker cannot find, or finds in another release. An object
# needs a function that this release lacks.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

. "$TOOLS/toolkits.sh"
need_two_major_versions
own_toolkit
usual

c_from old 'int cudaDeviceReset(void); int old(void) { return cudaDeviceReset(); }'
gcc -shared old.o -L"$TEST_CUDA_12/lib" -lcudart -o libold.so
link=(gpu-ld -fuse-ld=bfd main.o caller.o twice.o '-Wl,--no-as-needed' -L. -o app)
refused "${link[@]}" -lold
says 'libold.so needs libcudart.so.12, which the linker did not find' "libcudart.so.$CUDA_MAJOR" 'build ./libold.so again'
gcc -shared old.o -L"$LIB" -lcudart -o libold.so
quiet "${link[@]}" -lold
works app 'answer sm_90'

# release FOLDER FUNCTION: a cuBLASLt with just that function, in a version that the system cannot have.
release() {
  mkdir -p "$1"
  function_calling "$2" | gcc -shared -fPIC -x c - -Wl,-soname,libcublasLt.so.99,--default-symver -o "$1/libcublasLt.so.99"
  ln -s libcublasLt.so.99 "$1/libcublasLt.so"
}
release "$LIB" cublasLtNew
release stale cublasLtOld
function_calling user cublasLtNew | gcc -shared -fPIC -x c - -L"$LIB" -lcublasLt -o libuser.so
refused "${link[@]}" -luser
says 'libuser.so needs libcublasLt.so.99' 'add -lcublasLt'
refused "${link[@]}" -luser -Lstale -lcublasLt
says 'libuser.so needs cublasLtNew, but stale/libcublasLt.so is from another release'
quiet "${link[@]}" -luser -lcublasLt
works app 'answer sm_90'

user_of cublasLtOld
all_linkers_say 'user.o needs cublasLtOld' "$LIB/libcublasLt.so.99 does not have it" -- gpu-ld user.o caller.o twice.o -o app
quiet gpu-ld user.o caller.o twice.o -Lstale -lcublasLt -o app
LD_LIBRARY_PATH=stale exits_with 2 ./app
