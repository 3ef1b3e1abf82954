#!/bin/bash
# Of two members that define a device function, the first after the file that needs it is taken. An object
# outside an archive beats both.
. "$(dirname "$0")/../lib.sh"

usual
rdc relay leaf
ar rcs libtwice.a twice.o
ar rcs librelay.a relay.o leaf.o
same 'caller.o libtwice.a(twice.o)' "$(modules main.o caller.o libtwice.a librelay.a)"
same 'caller.o librelay.a(relay.o) librelay.a(leaf.o)' "$(modules main.o caller.o librelay.a libtwice.a)"
same 'caller.o twice.o' "$(modules main.o caller.o librelay.a twice.o)"
gpu-ld main.o caller.o librelay.a libtwice.a -o app
works app 'answer sm_90'
