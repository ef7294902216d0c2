"""Text files, whose format shows in their content more reliably than in their name."""

import re
from pathlib import Path
from unicodedata import normalize

import chardet

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError
from samefold.limits import require_memory

ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
LIBSVM = re.compile(r"^(?:[^\s:,;]+[ \t]+)?(?:(?:\d+|qid):[-+.\deE]+(?:[ \t]+|$))+(?:#.*)?$", re.M)
CONTENT_LINE = re.compile(r"^[ \t]*[^\s#]+[^\n]*[ \t,;]\S|^\d+:", re.MULTILINE)
BYTES_PER_CHARACTER = 12  # once every cell is a Python string


def read(path: Path, options: ReadOptions) -> Dataset:
    require_memory(BYTES_PER_CHARACTER * path.stat().st_size, "reading it")
    text, encoding = _decode(path.read_bytes(), options.encoding)
    opening = text[:100_000]
    if ARFF.search(opening):
        from samefold.datasets.readers.arff import parse
    elif 2 * len(LIBSVM.findall(opening)) > len(CONTENT_LINE.findall(opening)):
        from samefold.datasets.readers.libsvm import parse
    else:
        from samefold.datasets.readers.delimited import parse
    dataset = parse(text, options)
    return dataset if text.isascii() else dataset.noting(f"Decoded as {encoding} (`encoding`).")


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    encoding = encoding or chardet.detect(content, max_bytes=len(content))["encoding"]
    if encoding is None:
        raise InputError("this is not text, and its name does not end as a known format's does")
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(f"`encoding` names the unknown encoding '{encoding}'") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not valid {encoding}; set `encoding`") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line} holds zero bytes: the file is damaged, or needs `encoding`")
    return normalize("NFC", text), encoding
