#!/bin/bash
# make's built-in rules compile and link through gpu-ld.
. "$(dirname "$0")/../lib.sh"

rdc caller twice
cp "$SRC/main.c" .
for source in main.c main.o; do
  rm -f main
  echo "main: $source caller.o twice.o" >Makefile
  make CC=gpu-ld
  works main 'answer sm_90'
done
