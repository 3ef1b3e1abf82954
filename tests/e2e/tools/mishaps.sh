# shellcheck shell=bash
# Helpers that make a link go wrong at a chosen place. A test sources this after lib.sh:
#
#     . "$TOOLS/mishaps.sh"

. "${BASH_SOURCE[0]%/*}/toolkits.sh"

# ---- Stepping into the tools ----

# wrap FILE REAL_PROGRAM CASES: FILE runs the real program. CASES, the inside of a `case` on the
# arguments, sets `step` for those calls that are a step of the link.
wrap() {
  rm -f "$1"
  cat >"$1" <<EOF
#!/bin/bash
WORK=$(printf %q "$PWD") step=
case " \$* " in $3 esac
[ -n "\$step" ] || exec $(printf %q "$2") "\$@"
echo "start \$step" >>"\$WORK/steps"
trap 'echo "end \$step" >>"\$WORK/steps"' EXIT
[ ! -e "\$WORK/hooks/\$step" ] || . "\$WORK/hooks/\$step"
$(printf %q "$2") "\$@"
EOF
  chmod +x "$1"
}

# watch_steps: from now on the real tools run behind wrappers that log `start STEP` and `end STEP` in
# ./steps. The steps are `ptxas`, `nvlink`, `compile` (the host's) and `link`.
watch_steps() {
  own_toolkit
  mkdir hooks
  : >steps
  wrap cuda/bin/nvlink "$CUDA/bin/nvlink" '*" -o "*) step=nvlink ;;'
  wrap cuda/bin/ptxas "$CUDA/bin/ptxas" '*" -o "*) step=ptxas ;;'
  wrap host-gcc "$(command -v gcc)" \
    '*" -E "* | *" -### "* | *print-* | *version*) ;; *" -c "*) step=compile ;; *" app"* | *" @"*) step=link ;;'
  export GPU_LD_HOST=$PWD/host-gcc
}

# before STEP CODE: the wrapper runs this shell code first. $WORK is the test's folder.
before() { printf '%s\n' "$2" >"hooks/$1"; }

# hold STEP: the step creates ./held and then waits in a child of its own, until it is killed.
# shellcheck disable=SC2016
hold() { before "$1" ': >"$WORK/held"; sleep 300'; }

# gather COUNT STEP...: these steps wait until COUNT steps have started, so that they overlap if they may.
# They then linger, which gives any step too many the time to show.
gather() {
  local step
  for step in "${@:2}"; do
    before "$step" "for _ in {1..300}; do
      ((\$(grep -c ^start \"\$WORK/steps\") < $1)) || break
      sleep 0.1
    done
    sleep 0.1"
  done
}

# runs STEP: prints how often the step started. most_at_once: prints the most steps that overlapped.
runs() { grep -cx "start $1" steps || true; }
most_at_once() { awk '/^start/ && ++now > most { most = now } /^end/ { --now } END { print most + 0 }' steps; }

# interrupt SIGNAL alone|group COMMAND...: signals the command once ./held exists, and checks that it
# dies of that signal and leaves no process, temporary file or ./app.
interrupt() {
  rm -f held
  same "signal $1" "$("$TOOLS/supervise" --when held --send "$1" --to "$2" -- "${@:3}")"
  no_temporaries
  [ ! -e app ] || fail "SIG$1 left the output"
}

# ---- The cache ----

# hit ARGUMENT..., miss ARGUMENT...: gpu-ld links ./app with these arguments, without or with nvlink.
hit() { same 0 "$(device_links gpu-ld "$@" -o app)"; }
miss() { [[ $(device_links gpu-ld "$@" -o app) == [1-9]* ]] || fail "no device link for: $*"; }

# entries: prints the cache's files that hold a device link.
entries() { [ ! -d "$GPU_LD_CACHE" ] || find "$GPU_LD_CACHE" -path '*/v1/links/*' -type f | sort; }

# statistic NAME: prints the first word of that line of --gpu-cache-stats.
statistic() { gpu-ld --gpu-cache-stats | sed -En "s/^ *$1:? +([^ ]+).*/\1/Ip"; }

# ---- Damaged files ----

# poke FILE OFFSET BYTES VALUE: overwrites a little-endian number.
poke() {
  local byte text=
  for ((byte = 0; byte < $3; ++byte)); do printf -v text '%s\\x%02x' "$text" $(($4 >> 8 * byte & 255)); done
  printf %b "$text" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# peek FILE OFFSET BYTES: prints one.
peek() { od -An -tu"$3" -j"$2" -N"$3" "$1" | tr -d ' '; }

# fatbin_at FILE: prints the offset of its first fatbin, whose first entry starts 16 bytes later.
fatbin_at() { LC_ALL=C grep -obUaP '\x50\xed\x55\xba' "$1" | cut -d: -f1 | sed -n 1p; }

# CAPPED COMMAND...: an allocation past 600 MB fails. It is an array so that `refused` can take it.
# shellcheck disable=SC2034
CAPPED=(prlimit --as=600000000)

# ---- Surroundings ----

# on_terminal COMMAND...: runs it on a pseudo-terminal, whose contents go to ./screen as they come.
on_terminal() {
  SHELL=$BASH TERM=${TERMINAL:-xterm} command script -qefc "$(printf '%q ' "$@")" /dev/null >screen </dev/null
}

# need_mounts: the test may mount file systems of its own, which most containers and every chroot forbid.
need_mounts() {
  check_second_tier mounts
  unshare -rm mount -t tmpfs none . 2>/dev/null || missing "a kernel that allows a private mount namespace"
}

# on_disk MOUNT_OPTIONS COMMAND...: for this command ./disk is a new file system, such as one of
# `size=4k`. The files that remain on it are listed in ./left.
on_disk() {
  need_mounts
  mkdir -p disk
  # shellcheck disable=SC2016
  unshare -rm bash -c 'mount -t tmpfs -o "$0" none disk || exit 125
    "$@"
    status=$?
    find disk -mindepth 1 -printf "%y %s %P\n" >left
    exit $status' "$@"
}
