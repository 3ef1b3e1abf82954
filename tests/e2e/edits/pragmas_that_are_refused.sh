#!/bin/bash
# A source cannot have a command run or a file written, and a pragma that could not hold is no silent one.

. "$(dirname "$0")/../lib.sh"

script tool ': >ran' 'exec g++ "$@"'
while read -r options; do
  printf '%s\n' "#pragma gpu_ld $options" 'int main() {}' >k.cu
  for program in gpu-ld gpu-nvcc; do
    refused $program -c k.cu -o app
    says k.cu:1 "${options%%[ =]*}"
  done
done <<'END'
-ccbin ./tool
-Xcompiler -wrapper,./tool
-Xptxas=-o,ran
--options-file=ran
-include tool
-o ran
-keep
-run
--gpu-host=./tool
--gpu-nvcc=;./tool
-DX=`./tool`
-maxrregcount=$(./tool)
-arch=sm_90;./tool
--no-such-option
END
test ! -e ran

printf '%s\n' 'int x;' '#pragma gpu_ld -G' >late.cu
refused gpu-ld -c late.cu
says 'late.cu:2: #pragma gpu_ld stands after code'
printf '%s\n' '#ifdef FAST' '#pragma gpu_ld --use_fast_math' '#endif' >maybe.cu
refused gpu-ld -c maybe.cu
says 'maybe.cu:2: #pragma gpu_ld stands under an #if'
