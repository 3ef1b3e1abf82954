#!/bin/bash
# A .so beats the .a beside it, except where -Bstatic is in force.
. "$(dirname "$0")/../lib.sh"

usual
ar rcs libk.a caller.o twice.o
gcc -shared -fPIC -x c - -o libk.so <<<'int run(void) { return 42; }'

for way in -lk '-Wl,-Bstatic,-Bdynamic -lk' '-Wl,--push-state,-Bstatic,--pop-state -lk' '-Wl,-dn,-dy -lk' \
  '-Wl,-Bstatic,-call_shared -lk' 'libk.so libk.a'; do
  read -ra words <<<"$way"
  same '' "$(modules main.o -L. "${words[@]}")"
done

for way in '-Wl,-Bstatic -lk -Wl,-Bdynamic' '-Wl,--push-state,-Bstatic -lk -Wl,--pop-state' \
  '-Wl,-dn -lk -Wl,-dy' '-Wl,-non_shared -lk -Wl,-call_shared' '-Wl,-static -lk -Wl,-Bdynamic' \
  '-Wl,-Bstatic,--push-state,-Bdynamic,--pop-state -lk -Wl,-Bdynamic' 'libk.a libk.so'; do
  read -ra words <<<"$way"
  same 'libk.a(caller.o) libk.a(twice.o)' "$(modules main.o -L. "${words[@]}")"
done
same 'libk.a(caller.o) libk.a(twice.o)' "$(modules --gpu-lenient -static main.o -L. -lk)"

gpu-ld main.o -L. -Wl,--push-state,-Bstatic -lk -Wl,--pop-state -o app
works app 'answer sm_90'
