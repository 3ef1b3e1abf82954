#!/bin/bash
# With every nvcc of this machine hidden, the message says where gpu-ld looked and what to do.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"

need_mounts
usual
mkdir empty
cat >without-toolkits <<'EOF'
for _ in 1 2 3 4 5 6 7 8 9; do
  root=$(gpu-ld --explain=json caller.o twice.o 2>/dev/null | jq -r .toolkit.root)
  [ -n "$root" ] || break
  mount --bind /dev/null "$root/bin/nvcc"
done
exec "$@"
EOF
CUDA_HOME=$PWD/empty refused unshare -rm sh without-toolkits gpu-ld main.o caller.o twice.o -o app
says caller.o nvcc CUDA_HOME "$PWD/empty" PATH /usr/local/cuda --gpu-toolkit

c_from plain 'int main(void) { return 0; }'
quiet unshare -rm sh without-toolkits gpu-ld plain.o -o app
./app
