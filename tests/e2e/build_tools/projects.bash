# shellcheck shell=bash

# libk: the usual modules in libk.a, beside one that would break the link if it were taken.
libk() {
  rdc caller twice rival
  ar rcs libk.a caller.o twice.o rival.o
}

# lines FILE LINE...
lines() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

# A library crate that bundles libk.a in its .rlib, and a program that calls it.
rust_project() {
  need cargo
  unset RUSTFLAGS CARGO_TARGET_DIR
  libk
  lines Cargo.toml '[package]' 'name = "app"' 'version = "1.0.0"' 'edition = "2021"'
  lines build.rs "fn main() { println!(\"cargo:rustc-link-search=$PWD\"); }"
  lines src/lib.rs '#[link(name = "k", kind = "static")] extern "C" { pub fn run() -> i32; }'
  lines src/main.rs 'fn main() { match unsafe { app::run() } { 42 => println!("ok"), v => println!("got {v}") } }'
}

# go_project CGO_LINE
go_project() {
  need go
  export GOCACHE=$SCRATCH/go GOPROXY=off GOFLAGS=-buildvcs=false
  libk
  lines go.mod 'module app' 'go 1.19'
  lines main.go 'package main' "// $1" '// int run(void);' 'import "C"' 'import "fmt"' \
    'func main() { if v := C.run(); v == 42 { fmt.Println("ok") } else { fmt.Println("got", v) } }'
}

# cmake_project LANGUAGES LINE...
cmake_project() {
  cp "$SRC/main.c" .
  lines CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' "project(app $1)" "${@:2}"
}

# meson_project LINE...
meson_project() {
  need meson ninja
  rdc caller twice rival
  cp "$SRC/main.c" .
  lines meson.build "project('app', 'c')" "$@"
}

use_ccache() {
  export CCACHE_DIR=$SCRATCH/ccache
}

ccache_hits() { ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }'; }
