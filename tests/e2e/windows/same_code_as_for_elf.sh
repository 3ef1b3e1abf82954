#!/bin/bash
# The cache, --explain, --gpu-inspect, the check of the output and the causes serve COFF too.
. "$(dirname "$0")/../lib.sh"

need x86_64-w64-mingw32-gcc
. "$HERE/mingw.bash"

windows_usual
line=(--gpu-host="$GCC64" main.o caller.o twice.o "-Wl,--no-insert-timestamp" -o app.exe)
same 'sm_90 miss' "$(plan '"\(.targets[]) \(.cache.state)"' "${line[@]}")"
same 1 "$(device_links gpu-ld "${line[@]}")"
mv app.exe missed.exe
same 0 "$(device_links gpu-ld "${line[@]}")"
cmp missed.exe app.exe

gpu-ld --gpu-inspect caller.o | has 'an object' 'sm_90' 'kernels: answer' 'still needed'
x86_64-w64-mingw32-ar rcs libk.a caller.o twice.o main.o
gpu-ld --gpu-inspect libk.a | has '3 members, 2 with CUDA code'
x86_64-w64-mingw32-strip app.exe
gpu-ld --gpu-inspect --gpu-arch=sm_90 app.exe | has 'a program' 'linked image' 'has every kernel' 'runs on sm_90'
refused gpu-ld --gpu-inspect --gpu-arch=sm_80 app.exe
says 'cannot run on sm_80'
gpu-ld --gpu-host="$GCC64" -shared caller.o twice.o -o k.dll
gpu-ld --gpu-inspect k.dll | has 'a DLL'

refused_by "$GCC64" main.o caller.o
says caller.o 'twice(int)'

# A stub that waits for a module that is not there would register nothing.
gpu-ld --gpu-host="$GCC64" -dlink caller.o twice.o -o linked.o
refused_by "$GCC64" main.o caller.o linked.o --gpu-no-device-link
says 'no kernel would be registered'

# One that is stale is replaced.
sed 's/2 \* x/3 * x/' "$HERE/twice.cu" >twice.cu
coff twice
link64 main.o caller.o twice.o linked.o 2>stderr
gpu-ld --gpu-inspect app.exe >report
same 1 "$(grep -c 'linked image' report)"

head -c 2000 caller.o >cut.o
refused_by "$GCC64" main.o cut.o twice.o
says 'cannot read cut.o'
CUDA_PATH='' refused_by "$GCC64" main.o caller.o twice.o
says CUDA_PATH
refused_by gcc caller.o twice.o
says 'does not link for Windows'
refused_by "$GCC64" -r --gpu-seal caller.o twice.o
says --gpu-seal
