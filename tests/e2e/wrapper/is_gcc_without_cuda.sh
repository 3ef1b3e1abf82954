#!/bin/bash
# Under -wrapper and as a launcher, a build without CUDA gives gcc's bytes, messages and status.
. "$(dirname "$0")/../lib.sh"

need gfortran
echo 'int main(void) { int unused; return 0; }' >plain.c
echo 'int missing(void); int main(void) { return missing(); }' >broken.c
echo 'end' >plain.f90
gcc -c broken.c
outcome() {
  rm -rf out && mkdir out
  "$@" >out/stdout 2>out/stderr || echo $? >out/status
  tail -v -n +1 out/* | sha1sum
}
while read -r compiler line; do
  read -ra words <<<"$line"
  want=$(outcome "$compiler" "${words[@]}")
  same "$want" "$(outcome "$compiler" -wrapper gpu-ld "${words[@]}")"
  same "$want" "$(outcome gpu-ld "$compiler" "${words[@]}")"
done <<'END'
gcc -Wall -g plain.c -o out/app
gcc -O2 -flto -frandom-seed=1 -static plain.c -o out/app
gcc -pipe -MD -c plain.c -o out/plain.o
gcc -E -dM plain.c
gcc broken.o -o out/app
gcc --version
g++ -static-libstdc++ -shared -fPIC plain.c -o out/lib.so
gfortran plain.f90 -o out/app
END

# A machine without a toolkit loses nothing.
quiet env GPU_LD_TOOLKIT= PATH="$BIN:/usr/bin:/bin" gcc -wrapper gpu-ld plain.c -o app
