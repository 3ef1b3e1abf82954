"""Makes objects that no compiler at hand would, from one that nvcc made with -dc.

usage: edit_fatbin.py relabel OBJECT NUMBER    every entry claims to be for sm_NUMBER
       edit_fatbin.py kind OBJECT NUMBER       its last entry is of that kind
       edit_fatbin.py inflate OBJECT MIB       every entry is padded to that size, in a sparse file
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

CONTAINER_HEADER = 16


def section_header(elf: bytes, name: bytes) -> int:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    step, count, names = struct.unpack_from("<HHH", elf, 0x3A)
    (strings,) = struct.unpack_from("<Q", elf, table + names * step + 0x18)
    for at in range(table, table + count * step, step):
        if elf.startswith(name + b"\0", strings + struct.unpack_from("<I", elf, at)[0]):
            return at
    sys.exit(f"no section {name.decode()}")


def entries(elf: bytes, container: int) -> Iterator[tuple[int, int, int]]:
    """Yields the offset, header size and payload size of each."""
    at = container + CONTAINER_HEADER
    end = at + struct.unpack_from("<Q", elf, container + 8)[0]
    while at < end:
        header, payload = struct.unpack_from("<IQ", elf, at + 4)
        yield at, header, payload
        at += header + payload


def main() -> None:
    action, path, number = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    elf = path.read_bytes()
    section = section_header(elf, b"__nv_relfatbin")
    (container,) = struct.unpack_from("<Q", elf, section + 0x18)

    with path.open("r+b") as file:

        def write(at: int, data: bytes) -> None:
            file.seek(at)
            file.write(data)

        if action == "kind":
            write(list(entries(elf, container))[-1][0], struct.pack("<H", number))
            return
        if action == "relabel":
            for at, _, _ in entries(elf, container):
                write(at + 0x1C, struct.pack("<I", number))
            return

        # The section moves to the end of the file, where it has room to grow.
        start = (len(elf) + 7) // 8 * 8
        end = start + CONTAINER_HEADER
        for at, header, payload in entries(elf, container):
            write(end, elf[at : at + header + payload])
            write(end + 8, struct.pack("<Q", number << 20))
            end += header + (number << 20)
        write(start, elf[container : container + 8] + struct.pack("<Q", end - start - CONTAINER_HEADER))
        write(section + 0x18, struct.pack("<QQ", start, end - start))
        file.truncate(end)


if __name__ == "__main__":
    main()
