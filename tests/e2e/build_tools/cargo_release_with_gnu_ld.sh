#!/bin/bash
# With GNU ld, order matters: rustc passes -nodefaultlibs and names libc before what gpu-ld adds.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need cargo
rust_project
RUSTFLAGS='-C linker=gpu-cc -C link-arg=-fuse-ld=bfd' CARGO_PROFILE_RELEASE_LTO=true cargo build --offline --release
works target/release/app 'answer sm_90'
