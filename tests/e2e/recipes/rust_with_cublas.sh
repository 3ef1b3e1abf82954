#!/bin/bash
# The recipe for cuBLAS from Rust, and the message for those who try to seal it in.

. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"
. "$TOOLS/toolkits.sh"

need cargo
unset RUSTFLAGS CARGO_TARGET_DIR
export CARGO_NET_OFFLINE=true
own_toolkit
stand_in "$LIB/libcublas.so.13" cublasGetProperty
follow 'cuBLAS and other libraries' kernels.cu Cargo.toml build.rs src/lib.rs .cargo/config.toml src/bin/blas.rs
needed target/debug/blas | has libcublas.so.13
readelf -d target/debug/blas | has "PATH.*$LIB"
registers target/debug/blas 'hello sm_90'

refused gpu-cc -r --gpu-seal kernels.cu -lcudart_static -lcublas -o app
says 'libcublas is a shared library' 'leave -lcublas out'
lacks 'not installed' <stderr
