#!/bin/bash
# Each option and variable of a release has the effect that it had, in each spelling. The file `settings` says
# how to see that effect, and must cover all that the release's help and reference name.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/mishaps.sh"
. "$HERE/releases.bash"

need gfortran
rdc_for '80 90' caller twice
rdc mangled
main_o
ar rcs libk.a caller.o twice.o
cp "$SRC/alone.cu" .
: >empty.cu
script host ': >host-ran' 'exec gcc "$@"'
script "$SCRATCH/bin/g++-link" 'exec g++ "$@"'
PATH=$SCRATCH/bin:$PATH

runtimes() { jq '[.libraries[].name | select(test("cudart"))]' stdout; }
compression() {
  objcopy -O binary -j .nv_fatbin "$1" image
  echo $(($(peek image 56 8) & 0xa000))
}

# effect LOOK COMMAND...: runs the command in an empty folder, and prints its status and what LOOK shows.
effect() {
  rm -rf trial
  mkdir trial
  cd trial
  succeeds "${@:2}" >stdout || true # The status is part of the effect, which is compared with the release's.
  echo "status $STATUS"
  eval "$1" 2>/dev/null || echo "look: $?"
}

# try OPTION VARIABLE VALUE COMMAND LOOK: a row of the table.
try() {
  local command without with
  read -ra command <<<"${4/LINK/../main.o ../caller.o ../twice.o -o app}"
  local by_option=("${command[@]}" "$1${3:+=$3}") by_variable=(env "$2=${3:-1}" "${command[@]}")
  without=$(as "$OLD" effect "$5" "${command[@]}")
  if [ -n "$1" ]; then
    with=$(as "$OLD" effect "$5" "${by_option[@]}")
  else
    with=$(as "$OLD" effect "$5" "${by_variable[@]}")
  fi
  [ "$with" != "$without" ] || fail "no effect of $1 $2 $3 shows in: $with"

  [ -z "$1" ] || gives "$with" "$5" "${by_option[@]}"
  [[ -z $1 || -z $3 ]] || gives "$with" "$5" "${command[@]}" "$1" "$3"
  [ -z "$2" ] || gives "$with" "$5" "${by_variable[@]}"
  [[ -z $2 || -n $3 ]] || gives "$without" "$5" env "$2=0" "${command[@]}"
}

# gives EFFECT LOOK COMMAND...
gives() {
  local now
  now=$(effect "${@:2}")
  [ "$1" = "$now" ] || fail "${*:3}: release $VERSION gives '$1', this one '$now'"
}

check() {
  local option variable value command look
  mirror cuda
  as "$OLD" options >promised
  options >offered
  all_kept options promised offered

  grep -ow 'GPU_LD_[A-Z_]*' "$OLD/../share/doc/gpu-ld/docs/reference.md" >>promised
  sed '/^#/d; s/ *| */|/g' "$HERE/settings" >rows
  same '' "$(comm -23 <(sort -u promised) <(cut -d '|' -f 1,2 rows | tr '|' '\n' | sort -u))"

  while IFS='|' read -r -u 3 option variable value command look; do
    # A row for what came with a later release does not apply.
    [[ $option != --* ]] || grep -qxF -- "${option%=*}" promised || continue
    try "$option" "$variable" "$value" "$command" "$look"
  done 3<rows
}
with_each_release check
