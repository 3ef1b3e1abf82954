# shellcheck shell=bash

# check_example FOLDER PROGRAM KERNEL: builds a copy of the example as a user would, and runs it.
check_example() {
  cp "$PROJECT/docs/examples/$1"/* .
  make
  check_program "$2" "$3"
}

# check_haskell_example FOLDER
check_haskell_example() {
  need cabal
  cp -R "$1"/* .
  : >config
  CABAL_DIR=$PWD cabal install --offline app --installdir=bin --install-method=copy --disable-executable-stripping
  check_program bin/app steps_kernel
}

# check_program PROGRAM KERNEL
check_program() {
  # An example that links without a device link would show nothing.
  nm "$1" | has __cudaRegisterLinkedBinary
  registers "$1"
  has "^kernel $2 sm_[0-9]+" '^exit 0$' <seen
  if [ -n "$(gpu_number)" ]; then has '^ok$' <seen; else has '^no GPU' <seen; fi
  [ -z "$TEST_COLLECT" ] || "$TOOLS/collect" "$TEST_COLLECT" "$TEST_NAME" "$1"
}
