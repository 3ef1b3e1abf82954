#!/bin/bash
# gpu-ld.exe runs NVIDIA's nvlink.exe and a gcc for Windows, with no cl.exe. It finds the toolkit in each of
# its layouts, and takes any name for a folder.
. "$(dirname "$0")/../lib.sh"

need x86_64-w64-mingw32-gcc
. "$HERE/mingw.bash"

windows_usual
on_windows
drive=$WINEPREFIX/drive_c
refused exe gpu-ld main.o caller.o twice.o -o app.exe
says 'no CUDA toolkit' 'NVIDIA GPU Computing Toolkit'

# found_in FOLDER REASON: FOLDER is a toolkit for this one question.
found_in() {
  mkdir -p "${1%/*}"
  ln -s "$KIT" "$1"
  exe gpu-ld --explain=json main.o caller.o twice.o | jq -r '.toolkit | "\(.version) \(.reason)"' | has "^13.0.* $2"
  rm "$1"
}
CUDA_PATH='C:\some where\13' found_in "$drive/some where/13" CUDA_PATH
CONDA_PREFIX='C:\conda' found_in "$drive/conda/Library" CONDA_PREFIX
VIRTUAL_ENV='C:\venv' found_in "$drive/venv/Lib/site-packages/nvidia/cu13" VIRTUAL_ENV
WINEPATH="$WINEPATH;C:\\kit\\bin" found_in "$drive/kit" 'nvcc on PATH'
found_in "$drive/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0" 'a usual folder'
ln -s "$KIT" "$drive/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0"

folder='Größe & café (1)'
mkdir "$folder"
cp caller.o "$folder/ärger.o"
x86_64-w64-mingw32-ar rcs "$folder/libk.a" twice.o
line=(main.o "$folder\\ärger.o" "-L$folder" -lk -o "$folder\\app")
exe gpu-ld --gpu-verbose "${line[@]}" 2>log
has 'nvlink.exe' 'fatbinary.exe' 'cache: miss' 'checked ' <log
launches_answer "$folder/app.exe"
has '^image of 2 modules$' <seen
exe gpu-cc --gpu-verbose "${line[@]}" 2>log
has 'cache: hit' <log
lacks nvlink <log
launches_answer "$folder/app.exe"
exe gpu-ld --gpu-cache-stats | has 'AppData/Local/gpu-ld' 'entries +1' 'hits +1'
exe gpu-ld --gpu-inspect --gpu-arch=sm_90 "$folder/app.exe" | has '^Größe & café .*: a program' 'runs on sm_90'

# That gcc knows only the system's code page, so these letters stay out of its arguments.
mkdir -p '日本語 папка/temp'
cp ./*.o ./*.dll '日本語 папка'
cd '日本語 папка'
exe gpu-c++ --gpu-cache=кэш --gpu-compress main.o caller.o twice.o -o app.exe
launches_answer app.exe
same 1 "$(find кэш/v1/links -type f | wc -l)"
exe gpu-ld --gpu-cache=кэш --gpu-cache-clear
same '' "$(find кэш -type f)"
cd "$OLDPWD"

# With cudadevrt.lib, and with LTO code, which only nvcc makes.
cat - "$HERE/caller.cu" >caller.cu <<'END'
extern "C" __device__ int __cudaCDP2GetLastError();
__global__ void asks(int* error) { *error = __cudaCDP2GetLastError(); }
END
coff caller
exe gpu-ld main.o caller.o twice.o -o app.exe
launches_answer app.exe
has '^image of 3 modules$' <seen
rm caller.cu
coff caller
"$NVCC" -dc -fatbin -gencode=arch=compute_90,code=lto_90 "$HERE/twice.cu"
exe gpu-ld main.o caller.o twice.fatbin -o app.exe
launches_answer app.exe

refused exe gpu-ld main.o caller.o -o app.exe
says caller.o 'twice(int)'
refused exe gpu-ld -c "Z:$HERE/twice.cu"
says cl.exe clang
mkdir msvc
: >msvc/cl.exe
WINEPATH="$WINEPATH;Z:$PWD/msvc" exe gpu-ld --explain --gpu-arch=sm_90 -fPIC -DN=1 -c "Z:$HERE/twice.cu" >plan
has 'nvcc.exe.* -ccbin .*cl.exe.* -dc .*compute_90.* -DN=1 ' <plan
lacks fPIC <plan
same '' "$(find "$drive"/users/*/Temp "$TMPDIR" -name 'gpu*')"
