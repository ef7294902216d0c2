"""Turning a file's bytes into text."""

import codecs
import re
from collections.abc import Iterator
from mmap import ACCESS_COPY, mmap
from pathlib import Path
from unicodedata import normalize

import numpy as np

from samefold.errors import InputError
from samefold.limits import require_memory

BYTES_PER_CHARACTER = 12  # once every cell is a Python string
OPENING_BYTES = 100_000
LONE_RETURN = re.compile(rb"\r[^\n]")

Content = bytes | mmap


class TextFile:
    """`content` is UTF-8. `encoding` is None for ASCII, which is not even copied."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        require_memory(3 * path.stat().st_size, "reading it")
        with path.open("rb") as stream:
            content: Content = mmap(stream.fileno(), 0, access=ACCESS_COPY)
        if encoding or np.frombuffer(content, np.int8).min() <= 0:  # a zero, or beyond ASCII
            encoding = encoding or _detect(content)
            content = _decode(content[:], encoding).encode(errors="replace")
        if LONE_RETURN.search(content[:OPENING_BYTES]) or content[-1:] == b"\x1a":
            content = re.sub(rb"\r\n?", b"\n", content[:].rstrip(b"\x1a"))
        self.content, self.encoding = content, encoding and codecs.lookup(encoding).name

    def text(self) -> str:
        require_memory(BYTES_PER_CHARACTER * len(self.content), "reading it")
        return as_string(self.content)


def pieces(content: Content, start: int = 0, size: int = 0) -> Iterator[memoryview]:
    """Single lines, or as many whole lines as make up `size` bytes."""
    while start < len(content):
        end = content.find(b"\n", start + size) + 1 or len(content)
        yield memoryview(content)[start:end]
        start = end


def as_string(piece: Content | memoryview) -> str:
    return normalize("NFC", str(piece, "utf-8", "ignore")).replace("\r\n", "\n")


def _detect(content: Content) -> str:
    import chardet  # slow to start

    chunks = map(bytes, pieces(content, size=2**18))
    sample = next((chunk[: 2**21] for chunk in chunks if not chunk.isascii()), content[:4096])
    if encoding := chardet.detect(sample, max_bytes=len(sample))["encoding"]:
        return encoding
    raise InputError("this is not text, and its name does not end as a known format's does")


def _decode(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding).replace("\ufeff", "")
    except LookupError:
        raise InputError(f"`encoding` names the unknown encoding '{encoding}'") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not valid {encoding}; set `encoding`") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line} holds zero bytes: it is damaged, or needs `encoding`")
    return text
