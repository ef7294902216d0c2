"""Digests and seeds that depend on content and names alone."""

import glob
import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def derive_seed(*names: object) -> int:
    return int(digest(*names)[:8], 16) >> 1


def hash_path(path: Path) -> str:
    """The SHA-256 of a file, or a digest of the names and contents under a folder."""
    if path.is_dir():
        return digest([(f.relative_to(path).as_posix(), hash_path(f)) for f in files_under(path)])
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def hash_file(name: str) -> str | None:
    """Hash a file or a folder, if it is there."""
    try:
        return hash_path(Path(name))
    except (FileNotFoundError, NotADirectoryError):
        return None


def hash_array(array: "np.ndarray") -> str:
    return digest(str(array.dtype), array.shape, hashlib.sha256(array.tobytes()).hexdigest())


def size_on_disk(path: Path) -> int:
    return sum(file.stat().st_size for file in files_under(path) or [path] if file.is_file())


def files_under(folder: Path) -> list[Path]:
    """Sorted, through links, without hidden files."""
    found = glob.glob("**", root_dir=folder, recursive=True)  # noqa: PTH207 (rglob skips links)
    return sorted(folder / name for name in found if (folder / name).is_file())
