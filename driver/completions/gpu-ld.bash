# bash completion for gpu-ld. Anything but its own options completes as a file name.
# shellcheck shell=bash

_gpu_ld() {
  local word=${COMP_WORDS[COMP_CWORD]} option='' how
  # bash cuts --option=value into three words.
  if [[ $word == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 1]} word=
  elif ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $option in
    --explain) how=(-W json) ;;
    --gpu-arch) how=(-W 'native sm_75 sm_80 sm_86 sm_89 sm_90 sm_90a sm_100 sm_120') ;;
    --gpu-cudart) how=(-W 'auto static shared none') ;;
    --gpu-print) how=(-W 'root include libdir nvcc targets overlay') ;;
    --gpu-host) how=(-c) ;;
    --gpu-explain-to) how=(-f) ;;
    --gpu-cache) how=(-d -W off) ;;
    --gpu-toolkit | --gpu-keep) how=(-d) ;;
    *)
      [[ $word == -* ]] || return 0
      how=(-W "$("$1" --gpu-help 2>/dev/null | sed -n 's/^  \(--[a-z-]*=\{0,1\}\).*/\1/p')")
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen "${how[@]}" -- "$word")
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}

complete -o default -F _gpu_ld gpu-ld gpu-cc gpu-c++ gpu-fc gpu-nvcc
