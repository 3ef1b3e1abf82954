#!/bin/bash
# More device code than the host link can reach is an error that gives the size for each
# architecture, and the cure.
. "$(dirname "$0")/../lib.sh"

need_time
rdc_for '80 90' caller twice
main_o
python3 "$TOOLS/edit_fatbin.py" inflate twice.o 1200

# Nothing may copy the module.
ulimit -f 200000
refused gpu-ld main.o caller.o twice.o -o app
says error --gpu-arch
has 'sm_80.*(1\.[23]|120[01]|125[89])' 'sm_90.*(1\.[23]|120[01]|125[89])' <stderr
lacks 'relocation truncated' <stderr
no_temporaries
