#!/bin/bash
# cargo links CUDA code that a library crate has bundled in its .rlib.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need cargo
rust_project
RUSTFLAGS='-C linker=gpu-cc' cargo build --offline
works target/debug/app 'answer sm_90'
lacks rival <seen
