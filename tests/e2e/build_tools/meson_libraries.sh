#!/bin/bash
# Meson's thin archives, groups and --no-undefined.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need meson
meson_project "k = static_library('k', objects: ['caller.o', 'twice.o', 'rival.o'])" \
  "whole = static_library('whole', objects: ['caller.o', 'twice.o'])" \
  "executable('static', 'main.c', link_with: k)" \
  "executable('shared', 'main.c', link_with: shared_library('s', link_whole: whole))"
CC=gpu-ld meson setup build
meson compile -C build
same '!<thin>' "$(head -n 1 build/libk.a)"
works build/static 'answer sm_90'
cp build/libs.so .
works build/shared 'answer sm_90'
