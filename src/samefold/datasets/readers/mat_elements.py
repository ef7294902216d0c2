"""Checks on the tagged elements of a MAT v5 file. The compiled parser trusts their types and
sizes, so a damaged one would crash the interpreter or exhaust memory."""

import struct
import zlib
from collections.abc import Iterator
from math import prod
from typing import IO

from samefold.limits import require_unpacked_size

HEADER_BYTES, TAG_BYTES = 128, 8
MATRIX, COMPRESSED, UTF8 = 14, 15, 16
DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
CELL, STRUCT, OBJECT, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 5, 16, 17
COMPLEX_FLAG = 0x800


def check_elements(stream: IO[bytes], order: str) -> bool:
    """Check all that follows the header, and tell whether it holds UTF-8 beyond ASCII."""
    variables = list(_elements(memoryview(stream.read()), order))
    sizes = [_unpacked_size(kind, content, order) for kind, content in variables]
    require_unpacked_size(sum(sizes))
    has_utf8 = False
    for (kind, content), size in zip(variables, sizes, strict=True):
        if kind == COMPRESSED:
            unpacked = zlib.decompressobj().decompress(content, size + TAG_BYTES)
            kind, content = next(_elements(memoryview(unpacked), order))
        has_utf8 |= _check(kind, content, order)
    return has_utf8


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    position = 0
    while position + TAG_BYTES <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, position)
        start = position + TAG_BYTES
        if kind >> 16:  # a small element keeps its data within the tag
            yield kind & 0xFFFF, content[position + 4 : start][: kind >> 16]
            position = start
            continue
        if start + size > len(content):
            raise ValueError("it ends within a variable")
        yield kind, content[start : start + size]
        position = start + size + (0 if kind == COMPRESSED else -size % 8)


def _unpacked_size(kind: int, content: memoryview, order: str) -> int:
    if kind != COMPRESSED:
        return len(content)
    tag = zlib.decompressobj().decompress(content[:4096], TAG_BYTES)
    return TAG_BYTES + struct.unpack(f"{order}II", tag)[1]


def _check(kind: int, content: memoryview, order: str) -> bool:
    if kind in DATA_TYPES or (kind == MATRIX and not content):
        return kind == UTF8 and not bytes(content).isascii()
    if kind != MATRIX:
        raise ValueError(f"an element has the unknown type {kind}")
    parts = list(_elements(content, order))
    flags = struct.unpack(f"{order}II", parts[0][1])[0]
    array_class = flags & 0xFF
    if array_class not in (FUNCTION, OPAQUE):
        dimensions = parts[1][1]
        shape = struct.unpack(f"{order}{len(dimensions) // 4}I", dimensions)
        if len(shape) < 2 or (array_class != SPARSE and prod(shape) > len(content)):
            raise ValueError("a variable's shape does not fit its data")
    if array_class not in (CELL, STRUCT, OBJECT, FUNCTION, OPAQUE):
        needed = (6 if array_class == SPARSE else 4) + bool(flags & COMPLEX_FLAG)
        if len(parts) < needed or any(part[0] == MATRIX for part in parts):
            raise ValueError("a variable lacks part of its data")
    return True in [_check(*part, order) for part in parts]
