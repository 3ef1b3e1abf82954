"""A gdb script that prints what a program registers with the CUDA runtime. It needs no GPU.

    image ARCH:DIGEST...    an image; each digest covers the code and data of one cubin
    kernel NAME ARCH...     a kernel, and the cubins of that image that really hold its code
    variable NAME ARCH...   a device variable, and the cubins that define it
    host ADDRESS FILE       with REGISTERED_HOSTS set, after each kernel: the address that launches
                            it, and the binary whose runtime it is registered with
    exit STATUS             the program ended by itself

It shares no code with gpu-ld, so that it can judge it.
"""

import hashlib
import os
import struct
import sys
from dataclasses import dataclass

import gdb  # type: ignore[import-untyped,import-not-found,unused-ignore]

sys.path.insert(0, os.path.dirname(__file__))
from fatbins import cubins_in

SHT_SYMTAB, SHT_NOBITS = 2, 8
ARGUMENT_REGISTERS = {"i386:x86-64": ("rdi", "rsi", "rdx"), "aarch64": ("x0", "x1", "x2")}


@dataclass
class Cubin:
    architecture: str
    sections: dict[str, bytes]
    defined: set[str]

    def digest(self) -> str:
        """Leaves out the notes, which hold nvlink's command line."""
        state = hashlib.sha1()
        for name, content in sorted(self.sections.items()):
            if name.startswith((".text.", ".nv.constant", ".nv.global")):
                state.update(name.encode() + content)
        return state.hexdigest()[:16]


def string_at(table: bytes, offset: int) -> str:
    return table[offset : table.index(0, offset)].decode()


def read_cubin(architecture: str, elf: bytes) -> Cubin:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    step, count, names = struct.unpack_from("<HHH", elf, 0x3A)
    headers = [struct.unpack_from("<IIQQQQI", elf, table + n * step) for n in range(count)]
    contents = [b"" if h[1] == SHT_NOBITS else elf[h[4] : h[4] + h[5]] for h in headers]
    cubin = Cubin(architecture, {}, set())
    for (name, kind, *_, link), content in zip(headers, contents):
        cubin.sections[string_at(contents[names], name)] = content
        if kind == SHT_SYMTAB:
            symbols = struct.iter_unpack("<I2xH16x", content)
            cubin.defined = {string_at(contents[link], at) for at, section in symbols if section}
    return cubin


def argument(index: int) -> int:
    frame = gdb.selected_frame()
    register = ARGUMENT_REGISTERS[frame.architecture().name()][index]
    return int(frame.read_register(register)) % 2**64


def memory(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def word(address: int) -> int:
    return int.from_bytes(memory(address, 8), "little")


def device_name() -> str:
    return str(gdb.Value(argument(2)).cast(gdb.lookup_type("char").pointer()).string())


# Kernels and variables are registered straight after their image.
image: list[Cubin] = []


class Image(gdb.Breakpoint):  # type: ignore[misc,unused-ignore]
    def stop(self) -> bool:
        fatbin = word(argument(0) + 8)
        cubins = sorted(cubins_in(memory(fatbin + 16, word(fatbin + 8))))
        image[:] = [read_cubin(architecture, elf) for _, architecture, elf in cubins]
        print("image", *(f"{c.architecture}:{c.digest()}" for c in image), flush=True)
        return False


class Kernel(gdb.Breakpoint):  # type: ignore[misc,unused-ignore]
    def stop(self) -> bool:
        name = device_name()
        holders = (c.architecture for c in image if c.sections.get(f".text.{name}"))
        print("kernel", name, *holders, flush=True)
        if os.environ.get("REGISTERED_HOSTS"):
            binary = gdb.solib_name(gdb.selected_frame().pc()) or gdb.current_progspace().filename
            print("host", argument(1), os.path.basename(binary or ""), flush=True)
        return False


class Variable(gdb.Breakpoint):  # type: ignore[misc,unused-ignore]
    def stop(self) -> bool:
        name = device_name()
        print("variable", name, *(c.architecture for c in image if name in c.defined), flush=True)
        return False


gdb.execute("set language c")
gdb.execute("set breakpoint pending on")
gdb.events.exited.connect(lambda event: print("exit", getattr(event, "exit_code", "by signal")))
Image("__cudaRegisterFatBinary", qualified=True, internal=True)
Kernel("__cudaRegisterFunction", qualified=True, internal=True)
Variable("__cudaRegisterVar", qualified=True, internal=True)
