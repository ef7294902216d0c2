"""Turning a file's bytes into text."""

import codecs
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import chardet

from samefold.errors import InputError
from samefold.limits import require_memory

BYTES_PER_CHARACTER = 12  # once every cell is a Python string
OPENING_CHARACTERS, OPENING_LINES = 100_000, 8


class TextFile:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        with path.open("rb") as stream:
            chunks = iter(lambda: stream.read(2**18), b"")
            sample = next((c + stream.readline(2**20) for c in chunks if not c.isascii()), None)
            self.is_ascii = sample is None
            stream.seek(0)
            sample = sample or stream.read(4096)
        encoding = encoding or chardet.detect(sample, max_bytes=len(sample))["encoding"]
        if encoding is None:
            raise InputError("this is not text, and its name does not end as a known format's does")
        try:
            self.encoding = codecs.lookup(encoding).name
        except LookupError:
            raise InputError(f"`encoding` names the unknown encoding '{encoding}'") from None

    def opening(self, skip: int = 0) -> list[str]:
        """The first lines after `skip`, enough to tell the layout."""
        with self.path.open(encoding=self.encoding, errors="replace") as stream:
            lines = list(islice(stream, skip, skip + OPENING_LINES))
            if sum(map(len, lines)) < OPENING_CHARACTERS:
                lines += stream.readlines(OPENING_CHARACTERS)
        return [normalize("NFC", line).replace("\ufeff", "").removesuffix("\n") for line in lines]

    def text(self) -> str:
        require_memory(BYTES_PER_CHARACTER * self.path.stat().st_size, "reading it")
        try:
            text = self.path.read_text(self.encoding).replace("\ufeff", "").rstrip("\x1a")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"line {line} is not valid {self.encoding}; set `encoding`") from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise InputError(f"line {line} holds zero bytes: it is damaged, or needs `encoding`")
        return normalize("NFC", text)
