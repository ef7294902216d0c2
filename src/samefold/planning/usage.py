"""The files and libraries that a job was seen to use, and whether they have changed since."""

import base64
import hashlib
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from samefold.hashing import digest, hash_path
from samefold.planning.fingerprint import distributions_of
from samefold.planning.outlines import read_digest

ABSENT = "absent"


@dataclass
class Usage:
    files: dict[str, str] = field(default_factory=dict)  # path: digest
    libraries: dict[str, str] = field(default_factory=dict)  # top-level module: digest

    def add(self, other: "Usage") -> None:
        self.files |= other.files
        self.libraries |= other.libraries

    def is_unchanged(self) -> bool:
        return all(_digest_once(file) == then for file, then in self.files.items()) and all(
            library_digest(library) == then for library, then in self.libraries.items()
        )


def file_digest(name: str) -> str:
    """Digest a module's code, another file's bytes, or the names in a folder."""
    path = Path(name)
    try:
        if path.is_dir():
            return digest(sorted(entry.name for entry in path.iterdir()))
        return read_digest(path) if path.suffix == ".py" else hash_path(path)
    except OSError:
        return ABSENT


_digest_once = cache(file_digest)


@cache
def library_digest(top: str) -> str:
    """Digest an installed library's files. Its installer has hashed those not touched since."""
    hashes = []
    for distribution in distributions_of(top):
        root = str(distribution.locate_file(""))
        lines = (distribution.read_text("RECORD") or "").splitlines()
        entries = [line.rsplit(",", 2)[:2] for line in lines if line]
        lists = [name for name, _ in entries if name.endswith(".dist-info/RECORD")]
        installed = max((_modified(f"{root}/{name}") for name in lists), default=0)
        for name, recorded in entries:
            if recorded and not name.startswith("..") and ".dist-info/" not in name:
                is_touched = _modified(f"{root}/{name}") > installed
                hashes.append((name, _as_in_record(Path(root, name)) if is_touched else recorded))
    return digest(sorted(hashes))


def _modified(file: str) -> int:
    try:
        return os.stat(file).st_mtime_ns  # noqa: PTH116 (thousands of Paths are slow)
    except OSError:
        return 0


def _as_in_record(file: Path) -> str:
    hashed = hashlib.sha256(file.read_bytes()).digest()
    return "sha256=" + base64.urlsafe_b64encode(hashed).decode().rstrip("=")
