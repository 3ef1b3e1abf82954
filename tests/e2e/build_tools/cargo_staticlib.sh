#!/bin/bash
# A Rust static library carries CUDA code into a C program.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need cargo
rust_project
rm src/main.rs
printf '%s\n' '[lib]' 'crate-type = ["staticlib"]' >>Cargo.toml
echo '#[no_mangle] pub extern "C" fn rust_run() -> i32 { unsafe { run() } }' >>src/lib.rs
cargo build --offline
main_o -Drun=rust_run
quiet gpu-ld main.o target/debug/libapp.a -o app
works app 'answer sm_90'
