#!/bin/bash
# The link has only one of libc++ and libstdc++, and an object needs the other.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need clang++
libcxx=$(clang++ -print-file-name=libc++.so.1)
[ -f "$libcxx" ] || missing 'libc++'
usual
mkdir llvm
echo "INPUT($libcxx $(clang++ -print-file-name=libc++abi.so.1))" >llvm/libc++.so

cxx_from llvm 'namespace std { inline namespace __1 { unsigned long __next_prime(unsigned long); } }
  auto* used = std::__next_prime;'
all_linkers_say 'llvm.o needs std::__1::__next_prime' 'add -lc++' -- gpu-c++ main.o llvm.o caller.o twice.o -o app
quiet gpu-c++ main.o llvm.o caller.o twice.o -Lllvm -lc++ -o app
works app 'answer sm_90'

cxx_from gnu 'namespace std { void __throw_length_error(const char*); } auto* used = std::__throw_length_error;'
link=(gpu-c++ --gpu-host=clang++ -stdlib=libc++ -Lllvm main.o gnu.o caller.o twice.o -o app)
refused "${link[@]}"
says 'gnu.o needs std::__throw_length_error' 'add -l:libstdc++.so.6'
quiet "${link[@]}" -l:libstdc++.so.6
works app 'answer sm_90'
