#!/bin/bash
# zsh finds the completion for each name, and it has exactly our options.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/installed.sh"

need zsh
# shellcheck disable=SC2016 # For zsh to expand.
zsh -f -c 'fpath=($1 $fpath); autoload -U compinit; compinit -u -D
  print $_comps[gpu-ld] $_comps[gpu-cc] $_comps[gpu-c++] $_comps[gpu-fc] $_comps[gpu-nvcc] >functions
  _arguments() { print -l -- "$@" }; _gpu-ld' zsh "$PREFIX/share/zsh/site-functions" >specs
same '_gpu-ld _gpu-ld _gpu-ld _gpu-ld _gpu-ld' "$(cat functions)"
same "$(options | sort)" "$(sed -n 's/^\*\?\(--[a-z-]*\).*/\1/p' specs | sort)"
