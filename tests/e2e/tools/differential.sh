# shellcheck shell=bash
# Source it after lib.sh. TEST_SEED and TEST_PROGRAMS choose other or more programs than the usual ones.

# differential host|device LINKER: see differential.py.
differential() {
  local flags=(-dc '-gencode=arch=compute_90,code=sm_90' -Xcompiler -fPIC -Xfatbin -compress=false)
  cached plain.o "$SRC/template.cu" gcc -c -x c
  cached leaf.o "$SRC/template.cu" "$NVCC" "${flags[@]}"
  cached calls.o "$SRC/template.cu" "$NVCC" "${flags[@]}" -DCALLS
  python3 "$TOOLS/differential.py" "$1" "$2" "${TEST_SEED:-1}" "${TEST_PROGRAMS:-40}"
}
