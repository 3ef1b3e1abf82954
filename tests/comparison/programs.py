"""Seeded programs whose host side varies, and whose device side is simple.

A program has two to four CUDA sources and a few C++ ones. They differ in their constructors and priorities, weak
and inline functions, visibility and optimisation. They are linked as loose objects, through a static library or
into a shared one, under each linker, perhaps stripped, without PIE, with host LTO or with an allocator of their
own. Each constructor prints its name, and `main` prints which function won and whether addresses are equal, so
running the two outputs is a part of the comparison.
"""

import hashlib
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

from peers import Line

TARGET = "-gencode=arch=compute_90,code=sm_90"
PRIORITIES = ["", "", "(101)", "(102)", "(5000)"]

# These are the same in every program, so that a few runs of nvcc serve all seeds.
CUDA_SOURCES = {
    "plain": """
        __attribute__((visibility("default"))) __global__ void plain(int* out) { *out = 1; }
        VISIBLE bool is_plain(void (*kernel)(int*)) { return kernel == plain; }
        VISIBLE int use_plain() { plain<<<1, 1>>>(nullptr); return 1; }
        """,
    "hooked": """
        __global__ void hooked(int* out) { *out = 2; }
        VISIBLE __attribute__((weak)) int hook() { return 10 + !cudaGetErrorName(cudaSuccess); }
        VISIBLE int use_hooked() { hooked<<<1, 1>>>(nullptr); return hook(); }
        static int announced = puts("hooked: initialiser");
        """,
    "generic": """
        template <class T> __global__ void generic(T* out) { *out = 3; }
        __attribute__((noinline)) inline int launch() { generic<<<1, 1>>>((int*)nullptr); return 3; }
        VISIBLE __attribute__((noinline)) inline int& counter() { static int count; cudaGetErrorName(cudaSuccess); return count; }
        VISIBLE void* address_of_counter() { return (void*)counter; }
        VISIBLE int use_generic() { return launch() + ++counter(); }
        __attribute__((constructor(102))) static void early() { puts("generic: 102"); }
        """,
    "chained": """
        __device__ int chained_value = 4;
        __global__ void chained(int* out) { *out = chained_value; }
        VISIBLE int use_chained() { chained<<<1, 1>>>(nullptr); return 4; }
        static int announced = puts("chained: initialiser");
        """,
    # Nothing refers to these two. The first is like a test that registers itself.
    "plugin": """
        __global__ void plugin(int* out) { *out = 5; }
        static int announced = puts("plugin: initialiser");
        """,
    "spare": """
        __global__ void spare(int* out) { *out = 6; }
        VISIBLE int use_spare() { spare<<<1, 1>>>(nullptr); return 6; }
        """,
}
UNREFERENCED = ("plugin", "spare")
PRELUDE = '#include <stdio.h>\n#define VISIBLE __attribute__((visibility("default")))\n'

# It counts the calls that come before its constructor, which a real allocator would not survive.
ALLOCATOR = """
    static bool is_ready;
    static int early_calls;
    extern "C" void* REAL(unsigned long, unsigned long);
    extern "C" VISIBLE void* OWN(unsigned long count, unsigned long size) { early_calls += !is_ready; return REAL(count, size); }
    __attribute__((constructor(101))) static void set_up() { is_ready = true; printf("allocator: %d\\n", early_calls); }
    """


@dataclass(frozen=True)
class Program:
    line: Line
    user: list[str]  # For a shared library: g++'s arguments for a program that uses it.


class Generator:
    def __init__(self, seed: int, programs: Path, nvccs: list[Path], objects: Path) -> None:
        """It works in the current folder. Compiled sources are kept in `objects`."""
        self.random = random.Random(seed)
        self.programs = programs
        self.objects = objects
        self.nvcc = self.random.choice(nvccs)
        self.linker = self.random.choice(["bfd", "gold", "lld", "mold"])
        self.is_shared = self.chance(0.35)
        self.has_pie = self.chance(0.6)
        self.is_relocatable = self.chance(0.7)
        self.has_lto = self.linker != "lld" and self.chance(0.25)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def compile(self, compiler: list[str], name: str, text: str) -> str:
        suffix = ".cpp" if compiler[0] == "g++" else ".cu"
        folder = self.objects / hashlib.sha1(repr((compiler, name, text)).encode()).hexdigest()[:20]
        kept = folder / f"{name}.o"
        if not kept.exists():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{name}{suffix}").write_text(PRELUDE + text)
            subprocess.run([*compiler, f"{name}{suffix}", "-o", "new.o"], cwd=folder, check=True)
            (folder / "new.o").rename(kept)
        Path(kept.name).write_bytes(kept.read_bytes())
        return kept.name

    def cuda_object(self, name: str, may_have_lto: bool) -> str:
        host = self.random.choice(["-O0", "-O2,-ffunction-sections", "-O2,-fvisibility=hidden"])
        if may_have_lto:
            host = "-O2,-flto"
        action = "-dc" if self.is_relocatable else "-c"
        compiler = [str(self.nvcc), "-ccbin=g++", "-w", TARGET, action, f"-Xcompiler=-fPIC,{host}"]
        return self.compile(compiler, name, CUDA_SOURCES[name])

    def host_object(self, name: str, text: str, is_in_program: bool) -> str:
        flags = [self.random.choice(["-O0", "-O2"]), "-fno-pie" if is_in_program and not self.has_pie else "-fPIC"]
        if self.has_lto and self.chance(0.7):
            flags.append("-flto")
        return self.compile(["g++", "-c", *flags], name, text)

    def bystander(self, number: int) -> str:
        """Its constructor walks an array, whose end may be the start of one of CUDA's sections."""
        priority = self.random.choice(PRIORITIES)
        text = f"""
            int sizes{number}[] = {{1, 2, 3, 4}};
            __attribute__((constructor{priority})) static void start{number}() {{
              int total = 0;
              for (int* size = sizes{number}; size != sizes{number} + 4; ++size) total += *size;
              printf("bystander {number}: %d\\n", total);
            }}
            """
        return self.host_object(f"bystander{number}", text, not self.is_shared)

    def main_object(self, names: list[str]) -> str:
        used = [name for name in names if name not in UNREFERENCED]
        self.random.shuffle(used)
        text = "".join(f"int use_{name}();\n" for name in used)
        body = "".join(f'printf("{name}: %d\\n", use_{name}());\n' for name in used)
        if "hooked" in names and self.chance(0.6):
            text += "VISIBLE int hook() { return 20; }\n"
        if "plain" in names:
            text += "void plain(int*); bool is_plain(void (*)(int*));\n"
            body += 'printf("one kernel: %d\\n", is_plain(plain));\n'
        if "generic" in names:
            text += "int& counter(); void* address_of_counter();\n"
            body += 'printf("one function: %d\\n", address_of_counter() == (void*)counter);\n'
        return self.host_object("main", f"{text}int main() {{\n{body}}}\n", True)

    def host_flags(self) -> list[str]:
        flags = [f"-fuse-ld={self.linker}"]
        flags += self.random.choice([[], [], ["-s"], ["-s"], ["-Wl,-x"]])
        if self.has_lto:
            flags.append("-flto")
        if not self.is_shared and not self.has_pie:
            flags.append("-no-pie")
        if not self.is_shared and self.chance(0.2):
            flags.append("-rdynamic")
        if self.chance(0.25):
            flags.append("-Wl,--gc-sections")
        return flags

    def allocator(self) -> tuple[list[str], list[str]]:
        """Returns its object and its flags, if the program has one."""
        if self.is_shared or not self.chance(0.2):
            return [], []
        is_wrapped = self.chance(0.5)
        own, real = ("__wrap_calloc", "__real_calloc") if is_wrapped else ("calloc", "__libc_calloc")
        text = ALLOCATOR.replace("OWN", own).replace("REAL", real)
        return [self.compile(["g++", "-c", "-fPIC"], "allocator", text)], ["-Wl,--wrap=calloc"] * is_wrapped

    def device_link(self, inputs: list[str]) -> str:
        ours = [str(self.programs / "gpu-nvcc"), f"--gpu-toolkit={self.nvcc.parents[1]}"]
        compiler = self.random.choice([[str(self.nvcc), "-ccbin=g++"], ours])
        subprocess.run([*compiler, TARGET, "-Xcompiler=-fPIC", "-dlink", *inputs, "-o", "dlink.o"], check=True)
        return "dlink.o"

    def generate(self) -> Program:
        names = self.random.sample(sorted(CUDA_SOURCES), self.random.randint(2, 4))
        as_nvcc = self.chance(0.45)
        # gcc's LTO works for one object with device code at most, of which nvcc's stub is one.
        has_cuda_lto = self.has_lto and not self.is_relocatable and not as_nvcc and self.chance(0.7)
        cuda = [self.cuda_object(name, has_cuda_lto and name == names[0]) for name in names]
        main = self.main_object(names)
        allocator, allocator_flags = self.allocator()
        loose = [self.bystander(number) for number in range(self.random.randint(1, 3))] + allocator
        if not self.is_shared:
            loose.append(main)

        has_device_link = self.is_relocatable and not as_nvcc and self.chance(0.6)
        members = cuda[self.random.randint(0, 1) :] if self.chance(0.5) else []
        loose += [name for name in cuda if name not in members]
        archive = ["libk.a"] if members else []
        if has_device_link and members and len(members) == len(cuda) and self.chance(0.4):
            members.append(self.device_link(cuda))
        elif has_device_link:
            loose.append(self.device_link(cuda))
        if members:
            subprocess.run(["gcc-ar", "rcs", "libk.a", *members], check=True)
        self.random.shuffle(loose)

        flags = self.host_flags() + allocator_flags
        if self.is_shared:
            flags += [f"-Wl,--undefined=_Z{len(name) + 4}use_{name}v" for name in names if name not in UNREFERENCED]
        runtime = self.random.choice(["static", "shared"])
        arguments = [f"--gpu-toolkit={self.nvcc.parents[1]}", *loose, *archive, *["-shared"] * self.is_shared]
        if as_nvcc:
            for_nvcc = [flag.replace("-Wl,", "-Xlinker=") if "-Wl," in flag else f"-Xcompiler={flag}" for flag in flags]
            arguments += ["-ccbin=g++", TARGET, f"-cudart={runtime}", *for_nvcc]
        else:
            arguments += [f"--gpu-cudart={runtime}", *flags]
        program = self.programs / ("gpu-nvcc" if as_nvcc else "gpu-c++")
        if not self.is_shared:
            return Program(Line(program, arguments, "app"), [])
        return Program(Line(program, arguments, "libk.so"), [main, *["-no-pie"] * (not self.has_pie)])
