#!/bin/bash
# For each kind of entry, gpu-ld accepts exactly the targets that it can serve.
. "$(dirname "$0")/../lib.sh"

need_time
main_o

# serves VIRTUAL CODE 'TARGET...' 'REFUSED...'
serves() {
  local target
  cu alone -dc -gencode=arch="compute_$1,code=$2" -Xcompiler -fPIC
  for target in $3; do
    quiet gpu-ld --gpu-arch="sm_$target" main.o alone.o -o app
    registers app
    has "^kernel alone sm_${target}[af]?\$" <seen
  done
  for target in $4; do
    refused gpu-ld --gpu-arch="sm_$target" main.o alone.o -o app
    says error alone.o "sm_$target"
  done
}

serves 80 sm_80 '86 89' '75 87 88 90'
serves 86 sm_86 89 '80 87'
serves 90 sm_90 90a '89 100'
serves 100 sm_100 '103 103a' '90 110 120'
serves 100f compute_100f '100a 103f' '110 120'
serves 90 compute_90 '90a 120' 89
serves 90 lto_90 100 89
serves 90a compute_90a 90a '100 100a'
