#!/bin/bash
# A toolkit whose parts each have a folder, as under Nix, works wherever nvcc would find them.
. "$(dirname "$0")/../lib.sh"

usual
mkdir -p cc/bin runtime extra
cp -r "$CUDA"/bin/{crt,nvcc,nvcc.profile,nvlink,fatbinary} cc/bin
cp "$CUDA_LIB"/libcud{art_static,adevrt}.a runtime
rdc nested

# links NAME ARGUMENT...: the runtime comes from its own folder.
links() {
  quiet "$@" main.o nested.o -o app
  works app 'parent sm_90' 'child sm_90'
  "$@" --explain=json main.o nested.o | jq -r '.toolkit.root, .libraries[].path' | has "^$PWD/cc$" 'runtime/libcudart_static.a$'
}
links gpu-nvcc --gpu-toolkit="$PWD/cc" -arch=sm_90 -Lruntime
PATH=$BIN:$PWD/cc/bin:$PATH
links gpu-nvcc -arch=sm_90 -Lruntime
links gpu-ld -Lruntime
LIBRARY_PATH=$PWD/runtime links gpu-ld
echo "LIBRARIES += \"-L$PWD/runtime\" \"-L$PWD/extra\"" >>cc/bin/nvcc.profile
links gpu-ld

# nvcc finds any library in its folders, with CUDA code or without.
c_from run 'int run(void) { return 42; }'
ar rcs extra/libanswer.a run.o
quiet gpu-nvcc main.o -lanswer -o app
same ok "$(./app)"
