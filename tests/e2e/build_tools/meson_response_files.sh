#!/bin/bash
# Meson's shell-quoted response files, behind ccache and with link-time optimisation.
. "$(dirname "$0")/../lib.sh"
. "$HERE/projects.bash"

need meson
use_ccache
meson_project "executable('my app', 'main.c', link_with: static_library('k k', objects: ['caller.o', 'twice.o']))"
CC='ccache gpu-cc' MESON_RSP_THRESHOLD=0 meson setup build -Db_lto=true
meson compile -C build --verbose | has "gpu-cc @'my app'.rsp"
works 'build/my app' 'answer sm_90'
