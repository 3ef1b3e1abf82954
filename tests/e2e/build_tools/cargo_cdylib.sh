#!/bin/bash
# A Rust shared library, whose version script hides all but its own names, registers its kernels.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need cargo
rust_project
rm src/main.rs
printf '%s\n' '[lib]' 'crate-type = ["cdylib"]' >>Cargo.toml
echo '#[no_mangle] pub extern "C" fn rust_run() -> i32 { unsafe { run() } }' >>src/lib.rs
RUSTFLAGS='-C linker=gpu-cc' cargo build --offline
cp target/debug/libapp.so .
main_o -Drun=rust_run
gcc main.o -L. -lapp -o app
works app 'answer sm_90'
