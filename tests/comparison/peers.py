"""Makes one link with gpu-ld, and the same link without it.

The peer of `gpu-nvcc` is nvcc, and that of the other names is their host compiler. Where the host compiler cannot
make the link as it is typed, it gets what a user would add by hand: the object from `nvcc -dlink` in front, and
the runtime libraries behind. A line that only nvcc understands goes to nvcc.
"""

import json
import os
import shlex
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from elf import SHT_DYNSYM, Elf

HOSTS = {"gpu-ld": "gcc", "gpu-cc": "gcc", "gpu-c++": "g++", "gpu-fc": "gfortran"}
STRIPPING = {"-s", "-x", "--strip-all", "--discard-all"}
LINKER_PREFIXES = ("-Wl,", "-Xlinker=", "-Xcompiler=")


class NoComparison(Exception):
    """The line makes no program or shared library, or one of the two sides cannot make it."""


@dataclass(frozen=True)
class Line:
    program: Path  # One of gpu-ld's names.
    arguments: list[str]  # Without the output.
    output_name: str


@dataclass(frozen=True)
class Made:
    path: Path
    path_with_symbols: Path
    messages: str
    seconds: float
    command: list[str]
    needed_help: bool = False  # The line as typed had no device link.


def read_line(program: Path, words: list[str]) -> Line:
    arguments: list[str] = []
    for word in words:
        is_response_file = word.startswith("@") and Path(word[1:]).is_file()
        arguments += shlex.split(Path(word[1:]).read_text()) if is_response_file else [word]
    output = "a.out"
    while "-o" in arguments[:-1]:
        at = arguments.index("-o")
        output = Path(arguments[at + 1]).name
        del arguments[at : at + 2]
    return Line(program, arguments, output)


def without_stripping(arguments: list[str]) -> list[str]:
    kept: list[str] = []
    for word in arguments:
        is_handed_on = kept[-1:] in (["-Xlinker"], ["-Xcompiler"])
        if word in STRIPPING and is_handed_on:
            kept.pop()
        elif word != "-s" and not any(word.removeprefix(each) in STRIPPING - {word} for each in LINKER_PREFIXES):
            kept.append(word)
    return kept


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def make(command: list[str], output: Path) -> Made:
    output.parent.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    finished = run([*command, "-o", str(output)])
    seconds = time.monotonic() - start
    if finished.returncode != 0 or not output.is_file():
        raise NoComparison(f"{shlex.join(command)} fails:\n{finished.stderr}")
    content = output.read_bytes()
    if not content.startswith(b"\x7fELF\x02") or Elf(content).is_object:
        raise NoComparison("the output is no 64-bit ELF program or shared library")

    with_symbols = output
    if without_stripping(command) != command:
        with_symbols = make(without_stripping(command), output.parent / "symbols" / output.name).path
    return Made(output, with_symbols, finished.stdout + finished.stderr, seconds, command)


def plan_of(line: Line) -> dict[str, Any]:
    finished = run([str(line.program), "--explain=json", *line.arguments])
    if finished.returncode != 0 or not finished.stdout.startswith("{"):
        raise NoComparison(f"gpu-ld has no plan:\n{finished.stderr}")
    plan: dict[str, Any] = json.loads(finished.stdout)
    return plan


def make_with_gpu_ld(line: Line, folder: Path) -> Made:
    return make([str(line.program), *line.arguments], folder / line.output_name)


class Peer:
    """The ways to make a line's output without gpu-ld. The plan tells only which toolkit and targets to use."""

    def __init__(self, line: Line, plan: dict[str, Any], folder: Path) -> None:
        self.line = line
        self.plan = plan
        self.output = folder / line.output_name
        self.root = Path(plan["toolkit"]["root"]) if plan["toolkit"] else None
        self.nvcc = str(self.root / "bin" / "nvcc") if self.root else "nvcc"
        self.nvcc = os.environ.get("PEER_NVCC", self.nvcc)
        self.own = dict(word.partition("=")[::2] for word in line.arguments if word.startswith("--gpu-"))
        self.arguments = [word for word in line.arguments if not word.startswith("--gpu-")]
        self.host = self.own.get("--gpu-host") or HOSTS.get(line.program.name, "g++")
        self.targets = [f"-gencode=arch=compute_{each[3:]},code={each}" for each in plan["targets"]]

    def make(self) -> Made:
        if self.line.program.name == "gpu-nvcc":
            has_targets = any(word.startswith(("-arch", "-gencode", "--generate-code")) for word in self.arguments)
            targets = [] if has_targets else self.targets
            return make([self.nvcc, *targets, *self.arguments], self.output)
        failures = []
        for way in (self.as_typed, self.with_runtime, self.with_device_link, self.by_nvcc):
            try:
                return self.if_complete(way())
            except NoComparison as failure:
                failures.append(str(failure))
        raise NoComparison("\n".join(failures))

    def if_complete(self, made: Made) -> Made:
        """A linker lets a shared library through that could never be loaded."""
        file = Elf(made.path.read_bytes())
        missing = {symbol.name for symbol in file.symbols(SHT_DYNSYM) if not symbol.is_defined}
        has_runtime = any(b"libcudart.so" in bytes(section.data) for section in file.named(".dynstr"))
        if any(name.startswith(("__cudaRegisterLinkedBinary", "__fatbinwrap")) for name in missing):
            raise NoComparison("the peer's output has no device link")
        if not has_runtime and any(name.startswith(("cuda", "__cuda")) for name in missing):
            raise NoComparison("the peer's output has no CUDA runtime")
        return made

    def runtime(self) -> list[str]:
        added = [each for each in self.plan["libraries"] if each["added"]]
        folders = [f"-L{Path(each['path']).parent}" for each in self.plan["libraries"] if each["path"]]
        libraries = [each["path"] or f"-l{each['name']}" for each in added]
        if "-static-libstdc++" in self.arguments:
            libraries = [each.replace("-lstdc++", "-l:libstdc++.a") for each in libraries]
        return [*folders, "-x", "none", *libraries, "-lrt", "-lpthread", "-ldl"]

    def as_typed(self) -> Made:
        return make([self.host, *self.arguments], self.output)

    def with_runtime(self) -> Made:
        return make([self.host, *self.arguments, *self.runtime()], self.output)

    def with_device_link(self) -> Made:
        files = list(dict.fromkeys(module["file"] for module in self.plan["modules"]))
        if not files:
            raise NoComparison("there are no modules")
        has_lto = any(name.startswith("lto_") for each in self.plan["modules"] for name in each["architectures"])
        options = ["-dlto"] if has_lto and "-fno-lto" not in self.arguments else []
        device_link = str(self.output.with_name("device-link.o"))
        command = [self.nvcc, "-dlink", "-Xcompiler=-fPIC", *self.targets, *options, *files]
        start = time.monotonic()
        finished = run([*command, "-o", device_link])
        seconds = time.monotonic() - start
        if finished.returncode != 0:
            raise NoComparison(f"{shlex.join(command)} fails:\n{finished.stderr}")
        made = make([self.host, device_link, *self.arguments, *self.runtime()], self.output)
        return replace(made, seconds=made.seconds + seconds, messages=finished.stderr + made.messages, needed_help=True)

    def by_nvcc(self) -> Made:
        runtime = ["-cudart", self.own["--gpu-cudart"]] if "--gpu-cudart" in self.own else []
        command = [self.nvcc, "-forward-unknown-to-host-compiler", "-rdc=true", *runtime]
        targets = [] if any(word.startswith(("-arch", "-gencode")) for word in self.arguments) else self.targets
        return replace(make([*command, *targets, *self.arguments], self.output), needed_help=True)
