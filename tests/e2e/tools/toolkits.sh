# shellcheck shell=bash
# Toolkits in other shapes, made of links to the real one, and small stand-ins for the libraries that
# a minimal toolkit lacks. Source it after lib.sh.

# link_tools BIN: the real tools. nvcc is a copy, so that no link leads back to the real toolkit.
link_tools() {
  local tool
  mkdir -p "$1/crt"
  cp "$(realpath "$NVCC")" "$1/nvcc"
  for tool in __nvcc_device_query bin2c cudafe++ fatbinary nvlink ptxas crt/link.stub crt/prelink.stub; do
    ln -s "$CUDA/bin/$tool" "$1/$tool"
  done
}

# link_runtime LIB [FROM]: cudart in both flavours, and cudadevrt.
link_runtime() {
  local from=${2:-$CUDA_LIB} shared
  shared=$(find "$from/" -name 'libcudart.so.??' -printf %f)
  mkdir -p "$1/stubs"
  ln -s "$from/libcudadevrt.a" "$from/libcudart_static.a" "$1"
  cp "$from/$shared" "$1"
  ln -s "$shared" "$1/libcudart.so"
}

# nvcc_profile BIN NVVM INCLUDE LIB: tells nvcc where its parts are.
nvcc_profile() {
  cat >"$1/nvcc.profile" <<PROFILE
TOP = \$(_HERE_)/..
CICC_PATH = $2/bin
NVVMIR_LIBRARY_DIR = $2/libdevice
PATH += \$(CICC_PATH):\$(_HERE_):
INCLUDES += "-I$3" \$(_SPACE_)
LIBRARIES =+ \$(_SPACE_) "-L$4/stubs" "-L$4"
PROFILE
}

# mirror ROOT: the layout of NVIDIA's installer, with no library but the runtime. Sets LIB to the
# folder of the libraries.
# shellcheck disable=SC2016 # nvcc expands these.
mirror() {
  local target=targets/${HOSTTYPE/aarch64/sbsa}-linux
  LIB=$(realpath -m "$1/$target/lib")
  link_tools "$1/bin"
  link_runtime "$LIB"
  ln -s "$CUDA_INCLUDE" "$1/$target/include"
  ln -s "$CUDA/nvvm" "$1/nvvm"
  ln -s "$target/include" "$1/include"
  ln -s "$target/lib" "$1/lib64"
  nvcc_profile "$1/bin" '$(TOP)/nvvm' '$(TOP)/$(_TARGET_DIR_)/include' '$(TOP)/$(_TARGET_DIR_)/lib'
}

# own_toolkit: makes a mirror in ./cuda and has gpu-ld use it.
own_toolkit() {
  mirror cuda
  export GPU_LD_TOOLKIT=$PWD/cuda
}

# unknown_stub: ./cuda gets a stub of another design, which needs plain nvcc -dlink.
unknown_stub() {
  rm cuda/bin/crt/link.stub
  echo "#include \"$CUDA/bin/crt/link.stub\"" >cuda/bin/crt/link.stub
}

plain_toolkit() {
  own_toolkit
  unknown_stub
}

# wrap_nvcc ROOT LINE...: the mirror's nvcc runs these lines of shell first. They find it in $nvcc.
wrap_nvcc() {
  mv "$1/bin/nvcc" "$1/bin/real-nvcc"
  script "$1/bin/nvcc" "nvcc='$(realpath "$1/bin/real-nvcc")'" "${@:2}" "exec \"\$nvcc\" \"\$@\""
}

# function_calling NAME CALLEE...: prints a C function that returns 1 plus what its callees return.
function_calling() {
  local callee sum=1
  for callee in "${@:2}"; do
    echo "int $callee(void);"
    sum+=" + $callee()"
  done
  echo "int $1(void) { return $sum; }"
}

# stand_in FOLDER/libNAME.so.N FUNCTION: a shared library, with the link that -l finds.
stand_in() {
  mkdir -p "${1%/*}"
  function_calling "$2" | gcc -shared -fPIC -x c - -Wl,-soname,"${1##*/}" -o "$1"
  ln -s "${1##*/}" "${1%.*}"
}

# static_stand_in FOLDER/libNAME.a FUNCTION CALLEE...
static_stand_in() {
  c_from "$2" "$(function_calling "${@:2}")"
  ar rcs "$1" "$2.o"
  rm "$2.o"
}

# driver_stub LIB NAME FUNCTION: a library of the GPU's driver, which toolkits hold only as a stub.
driver_stub() {
  function_calling "$3" | gcc -shared -fPIC -x c - -Wl,-soname,"lib$2.so.1" -o "$1/stubs/lib$2.so"
}

# user_of FUNCTION...: user.o, whose main exits with 1 plus what the functions return.
user_of() { c_from user "$(function_calling main "$@")"; }

# chosen_toolkit ARGUMENT...: prints the real root of the plan's toolkit.
chosen_toolkit() { realpath "$(plan .toolkit.root "$@")"; }

# without_nvcc: takes every folder with an nvcc off PATH.
without_nvcc() {
  local folder folders kept=
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do [ -e "$folder/nvcc" ] || kept+=:$folder; done
  PATH=${kept#:}
}

# need_two_major_versions: the nvcc on PATH is of a later major version than TEST_CUDA_12, which exists.
need_two_major_versions() {
  need_folder TEST_CUDA_12
  ((CUDA_MAJOR > 12)) || missing "an nvcc of CUDA 13 or later on PATH"
}

# clang_cu NAME FLAG...: clang makes NAME.o as relocatable code. It compiles only against CUDA 12, and
# wants the installer's layout, which ./clang-cuda gives it.
CLANG=clang++-19
clang_cu() {
  need "$CLANG"
  need_folder TEST_CUDA_OLDEST
  if [ ! -d clang-cuda ]; then
    use_toolkit "$TEST_CUDA_OLDEST"
    mkdir clang-cuda
    ln -s "$CUDA/bin" "$CUDA/nvvm" "$CUDA_INCLUDE" "$CUDA_LIB" clang-cuda
  fi
  cached "$1.o" "$SRC/$1.cu" "$CLANG" -c -fPIC -fgpu-rdc --cuda-path=clang-cuda --offload-arch=sm_90 "${@:2}"
}

# links_everything: the main kinds of link work with the current toolkit, which only CUDA_HOME names.
links_everything() {
  export CUDA_HOME=$CUDA
  usual
  ar rcs libk.a twice.o
  same "$(realpath "$CUDA")" "$(chosen_toolkit main.o caller.o libk.a)"
  plan .toolkit.version main.o caller.o libk.a | has "^$CUDA_VERSION"
  quiet gpu-ld main.o caller.o libk.a -o app
  works app 'answer sm_90'
  grep '^image' seen >image
  "$NVCC" -arch=sm_90 -L"$CUDA_LIB" main.o caller.o twice.o -o theirs
  registered theirs | grep '^image' | diff image -

  quiet gpu-ld --gpu-cudart=shared -shared caller.o twice.o -o libshared.so
  gcc main.o -L. -lshared -o app
  works app 'answer sm_90'
  ldd libshared.so | has "libcudart.so.$CUDA_MAJOR => $(realpath "$CUDA_LIB")/"
  rm libshared.so

  dlink dlink.o caller.o twice.o
  quiet gpu-ld main.o dlink.o caller.o twice.o -o app

  rdc nested
  quiet gpu-ld main.o nested.o -o app
  works app 'parent sm_90' 'child sm_90'

  rdc exported
  c_o launcher
  quiet gpu-ld main.o launcher.o exported.o -o app
  works app 'from_c sm_90'

  cu caller -dc -gencode=arch=compute_90,code=lto_90
  quiet gpu-ld main.o caller.o twice.o -o app
  works app 'answer sm_90'
}

# cross_toolkit: an own_toolkit that also serves aarch64, for which gpu-ld links from now on.
cross_toolkit() {
  [ "$HOSTTYPE" = x86_64 ] || skip "the other tests already run on aarch64"
  need aarch64-linux-gnu-g++ qemu-aarch64-static gdb-multiarch
  need_folder TEST_CUDA_AARCH64
  own_toolkit
  link_runtime cuda/targets/sbsa-linux/lib "$TEST_CUDA_AARCH64/lib"
  ln -s "$CUDA_INCLUDE" cuda/targets/sbsa-linux/include
  export GPU_LD_HOST=aarch64-linux-gnu-gcc
}

# cross_rdc NAME FLAG...
cross_rdc() { cu "$1" -dc -arch=sm_90 -ccbin aarch64-linux-gnu-g++ -I"$CUDA_INCLUDE" -Xcompiler -fPIC "${@:2}"; }
