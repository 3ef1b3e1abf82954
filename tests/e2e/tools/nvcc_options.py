"""Compares gpu-ld's table of nvcc's options with the real nvcc.

    nvcc_options.py listed TABLE NVCC...    every option in their --help has a row, with its names and value
    nvcc_options.py effects TABLE NVCC...   every row has nvcc's effect, but for those in REFUSED

The effect of an option is the words that it adds to the commands of each tool, as `nvcc -dryrun` lists them. Each
is tried with the first NVCC that has it, on twice.cu and plain.cpp, and in a link of main.o, caller.o and twice.o.
"""

import functools
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

Words = set[tuple[str, str]]  # Each with its tool.

SAMPLES = {
    "--pre-include": "/dev/null",
    "--optimization-info": "inline",
    "--optimize": "2",
    "--Ofast-compile": "max",
    "--dopt": "on",
    "--x": "c++",
    "--std": "c++20",
    "--stdlib": "libstdc++",
    "--machine": "64",
    "--apply-controls": "/dev/null",
    "--tile-preview": "simt",
    "--cudart": "shared",
    "--cudadevrt": "none",
    "--default-stream": "per-thread",
    "--Werror": "all-warnings",
    "--host-linker-script": "use-lcs",
    "--compress-mode": "size",
    "--fdevice-sanitize": "memcheck",
    "--sanitize": "memcheck",
    "--compiler-bindir": "g++",
    "--gpu-architecture": "sm_90",
    "--gpu-code": "sm_90",
    "--generate-code": "arch=compute_90,code=sm_90",
    "--options-file": "options.txt",
    "--compiler-options": "-fwrapv",
    "--linker-options": "--sort-common",
    "--define-macro": "A=1,B=2",
    "--library": "z,m",
    "--prec-div": "false",
    "--prec-sqrt": "false",
    "--fmad": "false",
    "--device-entity-has-hidden-visibility": "false",
}

# These choose the job or its form, which the words of a dry run do not compare. Each names its own test.
TESTED_APART = {
    "--preprocess": "cu_sources",
    "--generate-dependencies": "cu_sources",
    "--generate-nonsystem-dependencies": "cu_sources",
    "--generate-dependencies-with-compile": "nvcc_lines/rarer_options.sh",
    "--generate-nonsystem-dependencies-with-compile": "cu_sources",
    "--relocatable-link": "nvcc_lines/jobs.sh",
    "--host-relocatable-link": "nvcc_lines/jobs.sh",
    "--extensible-whole-program": "nvcc_lines/jobs.sh",
    "--dryrun": "nvcc_lines/jobs.sh",
    "--help": "nvcc_lines/jobs.sh",
    "--version": "nvcc_lines/jobs.sh",
    "--x": "nvcc_lines/languages.sh",
    "--dlink-time-opt": "nvcc_lines/dlto.sh",
    "--lto": "nvcc_lines/dlto.sh",
    "--threads": "nvcc_lines/threads.sh",
    "--cudart": "nvcc_lines/cudart.sh",
    "--no-device-link": "nvcc_lines/jobs.sh",
}
# gpu-ld refuses these by name, and gpu-nvcc refuses none. Options that nvcc itself rejects on these lines are not tried.
REFUSED = {
    "--cuda",
    "--cubin",
    "--fatbin",
    "--ptx",
    "--optix-ir",
    "--fdevice-syntax-only",
    "--lib",
    "--run",
    "--clean-targets",
    "--host-linker-script",
    "--augment-host-linker-script",
    "--list-gpu-code",
    "--list-gpu-arch",
    "--output-directory",
    "--dont-use-profile",
    "--libdevice-directory",
    "--target-directory",
    "--verbose2",
    "--keep",
    "--time",
    "--fdevice-time-trace",
    "--fdevice-time-trace-granularity",
    "--relocatable-ptx",
    "--prune",
    "--safety-compatibility",
}

# What nvcc gives nvlink and its stub for -shared, what only shares out the work, and the names of files.
NO_EFFECT = re.compile(r"--shared|-fPIC|-*jobserver|-report-arch|g\+\+|.*(tmpxft|_dlink|--ident=|twice\.o|caller\.o).*")
# The same to gcc.
SYNONYMS = {"-ftemplate-depth-37": "-ftemplate-depth=37"}
OBJECTS = ["main.o", "caller.o", "twice.o"]


def run(*argv: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(argv, capture_output=True, errors="replace", check=False)


def table_rows(table: str) -> list[tuple[str, str, str]]:
    rows = re.findall(r'\{"(--\S*|)", "(-\S*|)",\s+(nothing|value|list), ', Path(table).read_text())
    assert len(rows) > 150, f"only {len(rows)} rows"
    return rows


def documented(nvcc: str) -> dict[str, tuple[str, str]]:
    """Long name -> short name and kind of value."""
    options = {}
    for line in run(nvcc, "--help").stdout.splitlines():
        if found := re.fullmatch(r"(--\S+)\s*(.*?)\s*(?:\((-\S+)\))?\s*", line):
            name, value, short = found.groups()
            value = "" if value == name else value
            # The help does not show these two values.
            value = "<value>" if name in ("--dependency-output", "--qpp-config") else value
            options[name] = (short or "", "list" if value.endswith(",...") else "value" if value else "nothing")
    assert len(options) > 100, f"{nvcc} lists {len(options)} options"
    return options


def check_listed(table: str, nvccs: list[str]) -> Iterator[str]:
    rows = table_rows(table)
    for nvcc in nvccs:
        for name, (short, takes) in documented(nvcc).items():
            is_split = (name, "", takes) in rows and ("", short, takes) in rows
            if (name, short, takes) not in rows and not is_split:
                yield f"{nvcc} has {name} ({short}), which takes {takes}, and the table does not"


def add_words(words: Words, tool: str, arguments: list[str]) -> None:
    tool = "host" if tool in ("gcc", "g++") else tool
    for word in " ".join(arguments).split():
        word = re.sub(r"^(--cmdline=|-[DUIL](?=.))", "", SYNONYMS.get(word, word))
        if word and word not in ("-D", "-U") and not NO_EFFECT.fullmatch(word):
            words.add((tool, word))


def words_in_steps(text: str) -> Words:
    words: Words = set()
    for line in text.splitlines():
        if line.startswith("#$ ") and not re.match(r"#\$ (\w+=|rm |--)", line):
            tool, *arguments = shlex.split(line[3:])
            add_words(words, Path(tool).name, arguments)
    return words


@functools.cache
def by_nvcc(nvcc: str, *arguments: str) -> Words | None:
    done = run(nvcc, "-dryrun", *arguments)
    return words_in_steps(done.stderr) if done.returncode == 0 else None


def by_us(name: str, nvcc: str, *arguments: str) -> Words | str | None:
    """The words, or the message of a refusal, or None if the line goes to nvcc as it is."""
    done = run(name, f"--gpu-toolkit={Path(nvcc).parent.parent}", "--explain=json", *arguments)
    if done.returncode != 0:
        return done.stderr
    words: Words = set()
    for command in json.loads(done.stdout)["commands"]:
        tool, *argv = command["argv"]
        if argv == list(arguments) and name == "gpu-nvcc":
            return None
        if Path(tool).name != "nvcc":
            add_words(words, "host", argv)
            continue
        # The files that a plan would write are not there.
        at = argv.index("-ccbin")
        argv = [re.sub(r"/\S*/gpu-ld-\w+/", "", word) for word in argv[:at] + argv[at + 2 :]]
        words |= by_nvcc(nvcc, *argv) or set()
    return words


def check_option(nvcc: str, name: str, takes: str, is_boolean: bool) -> Iterator[str]:
    value = [] if takes == "nothing" else [SAMPLES.get(name, "true" if is_boolean else "37")]
    option = [name, *value]
    arch = {"--gpu-code": ["-arch=compute_90"]}.get(name, ["-arch=sm_90"])
    jobs = [("gpu-ld", ["-dc", "twice.cu"]), ("gpu-ld", ["-c", "plain.cpp"]), ("gpu-ld", OBJECTS), ("gpu-nvcc", OBJECTS)]
    for program, job in jobs:
        line = [*arch, *option, *job]
        wanted = by_nvcc(nvcc, *line)
        # With these two, nvcc's link of the objects fails as well.
        if wanted is None or name in (TESTED_APART if program == "gpu-ld" else ("--x", "--no-device-link")):
            continue
        wanted = set() if name in TESTED_APART else wanted - (by_nvcc(nvcc, "-arch=sm_90", *job) or set())
        # Flags for the host reach a CUDA source in a file, and are the very ones that plain.cpp gets.
        if "twice.cu" in job:
            host_flags = by_nvcc(nvcc, *arch, *option, "-c", "plain.cpp") or set()
            wanted = {each for each in wanted - host_flags if not each[1].startswith(("/dev/null", "37"))}
        if job is OBJECTS:
            # nvlink is given no libraries, since gpu-ld has picked their members. The stub is not compiled.
            wanted = {(tool, word) for tool, word in wanted if tool != "nvlink" or word not in ("-lz", "-lm", "37")}
        got = by_us(program, nvcc, *line)
        if program == "gpu-ld" and name in REFUSED:
            if not isinstance(got, str) or name not in got:
                yield f"{program} {shlex.join(line)} is not refused by name"
        elif isinstance(got, str):
            yield f"{program} {shlex.join(line)}: {got[:300]}"
        elif got is not None and wanted - got:
            yield f"{program} {shlex.join(line)} lacks {sorted(wanted - got)}"


def check_effects(table: str, nvccs: list[str]) -> Iterator[str]:
    Path("options.txt").write_text("-lineinfo -g\n")
    helps = {nvcc: (documented(nvcc), run(nvcc, "--help").stdout) for nvcc in nvccs}
    for name, _, takes in table_rows(table):
        # Those that no help lists are for tools of nvcc's own.
        nvcc = next((nvcc for nvcc in nvccs if name in helps[nvcc][0]), nvccs[0])
        if name:
            yield from check_option(nvcc, name, takes, f"{name} {{true|false}}" in helps[nvcc][1])


if __name__ == "__main__":
    check = {"listed": check_listed, "effects": check_effects}[sys.argv[1]]
    sys.exit("\n".join(check(sys.argv[2], sys.argv[3:])) or 0)
