"""Reads what the comparison needs of an ELF file. It shares no code with gpu-ld, so that it can judge it."""

import struct
from dataclasses import dataclass

SHT_SYMTAB, SHT_RELA, SHT_DYNAMIC, SHT_NOBITS, SHT_DYNSYM = 2, 4, 6, 8, 11
DT_NEEDED, DT_SONAME, DT_RPATH, DT_RUNPATH = 1, 14, 15, 29
STT_FUNC = 2
ET_REL = 1
BINDINGS = {0: "local", 1: "global", 2: "weak", 10: "unique"}
VISIBILITIES = ("default", "internal", "hidden", "protected")


@dataclass(frozen=True)
class Section:
    name: str
    kind: int
    address: int
    size: int
    link: int
    data: memoryview


@dataclass(frozen=True)
class Symbol:
    name: str
    kind: int
    binding: str
    visibility: str
    is_defined: bool
    address: int


def string_at(table: bytes, offset: int) -> str:
    return table[offset : table.index(0, offset)].decode(errors="replace")


class Elf:
    def __init__(self, content: bytes) -> None:
        view = memoryview(content)
        self.is_object = struct.unpack_from("<H", content, 0x10)[0] == ET_REL
        (table,) = struct.unpack_from("<Q", content, 0x28)
        step, count, names_index = struct.unpack_from("<HHH", content, 0x3A)
        # A file with very many sections keeps these two numbers in its first section header.
        large_count, large_index = struct.unpack_from("<QI", content, table + 32)
        count = count or large_count
        names_index = large_index if names_index == 0xFFFF else names_index

        headers = [struct.unpack_from("<II8xQQQI", content, table + n * step) for n in range(count)]
        _, _, _, names_offset, names_size, _ = headers[names_index]
        names = content[names_offset : names_offset + names_size]
        self.sections: list[Section] = []
        for name, kind, address, offset, size, link in headers:
            data = view[:0] if kind == SHT_NOBITS else view[offset : offset + size]
            self.sections.append(Section(string_at(names, name), kind, address, size, link, data))

    def named(self, name: str) -> list[Section]:
        return [section for section in self.sections if section.name == name]

    def of_kind(self, kind: int) -> list[Section]:
        return [section for section in self.sections if section.kind == kind]

    def symbols(self, kind: int) -> list[Symbol]:
        found = []
        for table in self.of_kind(kind):
            names = bytes(self.sections[table.link].data)
            for name, info, other, section, address in struct.iter_unpack("<IBBHQ8x", table.data):
                found.append(
                    Symbol(
                        name=string_at(names, name),
                        kind=info & 15,
                        binding=BINDINGS.get(info >> 4, "other"),
                        visibility=VISIBILITIES[other & 3],
                        is_defined=section != 0,
                        address=address,
                    )
                )
        return found

    def dynamic_strings(self, wanted: int) -> list[str]:
        found = []
        for table in self.of_kind(SHT_DYNAMIC):
            names = bytes(self.sections[table.link].data)
            for tag, value in struct.iter_unpack("<qQ", table.data):
                if tag == wanted:
                    found.append(string_at(names, value))
        return found

    def pointers(self, section: Section) -> list[int]:
        """The words of a linked file's section, as they are once the loader has put the file at address 0."""
        words = [word for (word,) in struct.iter_unpack("<Q", section.data)]
        symbols = self.symbols(SHT_DYNSYM)
        for table in self.of_kind(SHT_RELA):
            for place, _, symbol, addend in struct.iter_unpack("<QIIq", table.data):
                if 0 <= place - section.address < section.size and table.address != 0:
                    base = symbols[symbol].address if symbol else 0
                    words[(place - section.address) // 8] = base + addend
        return words

    def place_of(self, address: int) -> tuple[str, int] | None:
        """The name of the section that holds the address, and the offset in it."""
        for section in self.sections:
            if section.address != 0 and 0 <= address - section.address < len(section.data):
                return section.name, address - section.address
        return None

    def from_address(self, address: int) -> memoryview:
        if place := self.place_of(address):
            return self.named(place[0])[0].data[place[1] :]
        raise ValueError(f"no section holds the address {address:#x}")
