#!/bin/bash
# Whatever is not a link that gpu-nvcc understands goes to nvcc, word for word, with its status.
. "$(dirname "$0")/../lib.sh"

script tools/nvcc 'printf "[%s]" "$@"' 'exit 7'
echo '-c' >compile.txt
for line in '-c k.cu' '-dc k.cu -o k.o' '-ptx k.cu' '-lib a.o' '--version' '--help' '-v a.o' '-dryrun a.o' \
  '-keep a.o' '-run k.cu' '-MD k.cu' '-r a.o' '-option-of-tomorrow a.o' '-dlink k.cu' '-optf compile.txt k.cu' \
  '-optf missing a.o' '@compile.txt' '-Os a.o' '-cudart hybrid a.o' 'a.o -o' '-fPIC a.o' "a.o -Xlinker \$HOME/b.o"; do
  read -ra words <<<"$line"
  PATH=$PWD/tools:$PATH refused gpu-nvcc --gpu-jobs=2 "${words[@]}" >got
  same "7 $(printf '[%s]' "${words[@]}")" "$STATUS $(cat got)"
done
NVCC_APPEND_FLAGS=-v PATH=$PWD/tools:$PATH refused gpu-nvcc a.o >got
same '[a.o]' "$(cat got)"

# Each row is the status of the real nvcc, and its arguments.
for row in '0 --version' '0 -arch=sm_90 -v no-input.o -dryrun -o x' 1; do
  read -ra words <<<"$row"
  for name in nvcc gpu-nvcc; do
    # shellcheck disable=SC2094 # The command is found on PATH.
    exits_with "${words[0]}" "$name" "${words[@]:1}" >"$name"
    sed 's/tmpxft_[0-9a-f_]*//g' stderr >>"$name"
  done
  cmp nvcc gpu-nvcc
done
gpu-nvcc --explain -ptx k.cu | has 'nvcc does it all, as it has -ptx'
