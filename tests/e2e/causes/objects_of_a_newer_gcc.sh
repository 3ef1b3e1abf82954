#!/bin/bash
# What gcc 15 compiled needs its libstdc++, which an older gcc lacks and a -L can displace.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need_folder TEST_GCC_15
(($(gcc -dumpversion | cut -d. -f1) < 14)) || missing 'a gcc older than 14 on PATH'
newer=$TEST_GCC_15/bin/g++
usual
"$newer" -c -fPIC -x c++ - -o new.o <<<'void (*hook)(); struct Guard { ~Guard() { hook(); } };
  void work() noexcept { Guard guard; try { hook(); } catch (int) {} }'
nm new.o | has __cxa_call_terminate
ar rcs libnew.a new.o
all_linkers_say 'libnew.a(new.o) needs __cxa_call_terminate; it was compiled by gcc 15' --gpu-host \
  -- gpu-c++ main.o caller.o twice.o -u _Z4workv libnew.a -o app

"$newer" -shared new.o -o libnew.so
refused gpu-c++ main.o caller.o twice.o -u _Z4workv -Wl,--no-as-needed libnew.so -o app
says 'libnew.so needs __cxa_call_terminate of CXXABI_1.3.15' 'gcc 15'

older=$(dirname "$(gcc -print-file-name=libstdc++.so)")
mkdir old
ln -s "$older/libstdc++.so" old
refused gpu-c++ --gpu-host="$newer" -Lold main.o caller.o twice.o new.o -o app
says 'old/libstdc++.so is too old' 'remove -Lold'

quiet gpu-c++ --gpu-host="$newer" main.o caller.o twice.o new.o -o app
works app 'answer sm_90'

# A name of the user's own is not blamed on the compiler.
"$newer" -c -x c++ - -o own.o <<<'void unheard_of(); void own() { unheard_of(); }'
refused gpu-c++ main.o caller.o twice.o own.o -o app
lacks '^gpu-ld: ' <stderr
