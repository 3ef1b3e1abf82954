#!/bin/bash
# The recipe for the cc crate, which is Debian's copy.

. "$(dirname "$0")/../lib.sh"
. "$HERE/recipe.bash"

need cargo
compgen -G '/usr/share/cargo/registry/cc-*' || missing librust-cc-dev
unset RUSTFLAGS CARGO_TARGET_DIR
export CARGO_NET_OFFLINE=true XDG_DATA_HOME=$SCRATCH/data
mkdir .cargo
printf '%s\n' '[source.crates-io]' 'replace-with = "debian"' '[source.debian]' \
  'directory = "/usr/share/cargo/registry"' >.cargo/config.toml

# cc gives nvcc no architecture.
copy_from_page kernels.cu
sed -i '1i #pragma gpu_ld --gpu-arch=sm_90' kernels.cu
follow 'The cc crate' with-cc/Cargo.toml with-cc/build.rs with-cc/src/main.rs
greets with-cc/target/debug/with-cc

sed -i s/hello/edited/ with-cc/cuda/kernels.cu
NVCC="$(gpu-ld --gpu-print=overlay)/bin/nvcc" cargo build --manifest-path with-cc/Cargo.toml
registers with-cc/target/debug/with-cc 'edited sm_90'
