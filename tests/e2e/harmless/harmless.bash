# shellcheck shell=bash

# lto NAME...: position-independent LTO code for sm_90, and nothing else.
lto() { for name; do cu "$name" -dc -gencode=arch=compute_90,code=lto_90 -Xcompiler -fPIC; done; }

# observed EXPRESSION FILE: prints what a Python expression makes of `it`, which tests/comparison observes of the file.
observed() {
  PYTHONPATH=$PROJECT/tests/comparison python3 -c \
    "import sys, pathlib, observe; it = observe.observe(*[pathlib.Path(sys.argv[1])] * 2); print($1)" "$2"
}

# registers_of KERNEL FILE
registers_of() { observed "dict(it.functions['sm_90', '$1'][0].resources)['registers']" "$2"; }

# same_code FILE FILE: their kernels have the same machine code and resources.
same_code() { same "$(observed 'sorted(it.functions.items())' "$1")" "$(observed 'sorted(it.functions.items())' "$2")"; }

# nvcc_with_lto ARGUMENT...: nvcc, also where the toolkit keeps libnvvm apart from where nvcc looks for it.
nvcc_with_lto() {
  mkdir -p nvvm/lib64
  ln -sfn "$CUDA/nvvm/libdevice" nvvm/libdevice
  ln -sf "$(find "$CUDA/nvvm/" "$CUDA_LIB/" -name 'libnvvm.so.*' -print -quit)" nvvm/lib64/libnvvm.so
  PATH=$CUDA/bin:$PATH "$NVCC" -noprof -ldir "$PWD/nvvm/libdevice" -I"$CUDA_INCLUDE" -L"$CUDA_LIB" -dlto -arch=sm_90 "$@"
}
