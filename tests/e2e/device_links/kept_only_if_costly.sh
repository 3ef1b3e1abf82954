#!/bin/bash
# Linking LTO code again is slow, so its device link stays unless it is shown to be older than a module.
. "$(dirname "$0")/../lib.sh"

for name in caller twice; do cu $name -dc -gencode=arch=compute_90,code=lto_90 -Xcompiler -fPIC; done
main_o
gpu-ld -dlink caller.o twice.o -o ours.o
objcopy --remove-section .gpu_ld.modules ours.o dlink.o
replaced() { plan '.left_out[].reason' main.o "$@"; }

same '' "$(replaced caller.o twice.o dlink.o)"
same 0 "$(device_links gpu-ld --gpu-cache=off main.o caller.o twice.o dlink.o -o app)"
works app 'answer sm_90'
ar rcs libk.a caller.o twice.o dlink.o
same '' "$(replaced libk.a)"
touch -d '1 minute ago' dlink.o ours.o
replaced caller.o twice.o dlink.o | has 'older than caller.o'
warns gpu-ld main.o caller.o twice.o dlink.o -o app
works app 'answer sm_90'

# An archive's own time says nothing, but that of the object which a member was made from does.
mkdir packed
ar rcs packed/libmodules.a caller.o twice.o
replaced dlink.o packed/libmodules.a | has 'older than packed/libmodules.a'
mkdir away
mv caller.o twice.o away
same '' "$(replaced dlink.o packed/libmodules.a)"
mv away/*.o .

# One of ours has a digest, which is better than any time.
same '' "$(replaced caller.o twice.o ours.o)"
