"""Unpacks the machine code in a fatbin. include/gpu_ld/formats/fatbin.hpp describes the layout."""

import ctypes
import struct
from collections.abc import Iterator

CUBIN = 2
LZ4, ZSTD, SUFFIX_A, SUFFIX_F = 0x2000, 0x8000, 0x100000, 0x200000


def decompress(packed: bytes, flags: int, size: int) -> bytes:
    out = ctypes.create_string_buffer(size)
    if flags & ZSTD:
        zstd = ctypes.CDLL("libzstd.so.1")
        zstd.ZSTD_decompress(out, ctypes.c_size_t(size), packed, ctypes.c_size_t(len(packed)))
    else:
        ctypes.CDLL("liblz4.so.1").LZ4_decompress_safe(packed, out, len(packed), size)
    return out.raw


def cubins_in(entries: bytes | memoryview) -> Iterator[tuple[int, str, bytes]]:
    """Yields the architecture's number and name, and the ELF file, of each cubin after a fatbin's header."""
    at = 0
    while at < len(entries):
        kind, header, size, packed, number, flags, unpacked = struct.unpack_from(
            "<H2xIQI8xI8xQ8xQ", entries, at
        )
        payload = bytes(entries[at + header : at + header + size])
        at += header + size
        if kind != CUBIN:
            continue
        if flags & (LZ4 | ZSTD):
            payload = decompress(payload[:packed], flags, unpacked)
        suffix = "a" if flags & SUFFIX_A else "f" if flags & SUFFIX_F else ""
        yield number, f"sm_{number}{suffix}", payload
