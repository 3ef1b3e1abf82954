#!/bin/bash
# No table of ours limits the architectures: a toolkit that lists a number gets asked for it.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

rdc alone
main_o
python3 "$TOOLS/edit_fatbin.py" relabel alone.o 250
own_toolkit
wrap_nvcc cuda 'case "$*" in *list-gpu-code*) echo sm_250 ;; esac'
same sm_250 "$(targets main.o alone.o)"
plan '.commands[].argv | join(" ")' main.o alone.o | has '-dlink.*sm_250'
