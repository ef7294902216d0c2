"""One file inside gzip, bzip2, xz or a zip."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from samefold.datasets.readers.messages import listed, parsing
from samefold.errors import InputError
from samefold.limits import require_unpacked_size

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
BESIDE_DATA = re.compile(r"\.|readme|licen[cs]e|index$|.*\.names$", re.IGNORECASE)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield a temporary copy of the content, or `path` itself if it is not packed."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix in (".tar", ".tgz", ".rar", ".7z") or (suffix and path.stem.endswith(".tar")):
        raise InputError("this is an archive. Unpack it first")
    if suffix not in (*OPENERS, ".zip"):
        yield path
        return
    with TemporaryDirectory(prefix="samefold-") as folder:
        with parsing("this compressed file"):
            source = _open_only_member(path) if suffix == ".zip" else OPENERS[suffix](path)
            copy = Path(folder, Path(source.name).name if suffix == ".zip" else path.stem)
            with source, copy.open("wb") as target:
                while chunk := source.read(2**24):
                    require_unpacked_size(target.tell() + len(chunk))
                    target.write(chunk)
        yield copy


def _open_only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        files = [member.filename for member in archive.infolist() if not member.is_dir()]
        names = [name for name in files if not BESIDE_DATA.match(Path(name).name)]
        if len(names) != 1:
            raise InputError(f"this archive holds {listed(files) or 'nothing'}. Unpack it first")
        return archive.open(names[0])
