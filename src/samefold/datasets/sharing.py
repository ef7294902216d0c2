"""Reading a file once, although a command and the workflow that it starts both need it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.datasets.files import files_read
from samefold.datasets.readers.read import read_dataset
from samefold.hashing import digest, hash_path

VARIABLE = "SAMEFOLD_READ_FOLDER"
OTHER_FILES = ("test", "label_file")


@contextmanager
def sharing_reads() -> Iterator[None]:
    """Within this, `read_once` keeps what it reads, for this process and those that it starts."""
    with TemporaryDirectory(prefix="samefold-") as folder:
        os.environ[VARIABLE] = folder
        try:
            yield
        finally:
            del os.environ[VARIABLE]


def read_once(path: Path, **settings: Any) -> Dataset:
    """Read as `read_dataset` does, unless the same content was read with the same settings."""
    folder = os.environ.get(VARIABLE)
    if not folder or not Path(folder).is_dir():  # another node has no such folder
        return read_dataset(path, **settings)
    from samefold.datasets.store import load_dataset, save_dataset  # `inspect` needs no HDF5

    others = [Path(file) if (file := settings.get(key)) else None for key in OTHER_FILES]
    files = files_read(path, *others)
    if not all(file.is_file() or file.is_dir() for file in files):
        return read_dataset(path, **settings)  # to name what is missing
    given = {key: value for key, value in settings.items() if key not in OTHER_FILES}
    contents = [(file.name, hash_path(file)) for file in files]
    kept = Path(folder, f"{digest(contents, given)}.h5")
    if kept.exists():
        return load_dataset(kept)
    dataset = read_dataset(path, **settings)
    save_dataset(kept, dataset)
    return dataset
