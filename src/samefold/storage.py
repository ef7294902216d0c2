"""Named arrays and a JSON description in one versioned HDF5 file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from samefold.errors import InputError
from samefold.files import replacing

FORMAT_VERSION = 2
DESCRIPTION = "description.json"


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray], description: Any = None) -> None:
    """A slash in an array's name makes an HDF5 group."""
    # Through a Python file, a full disk is a plain OSError and HDF5 takes no locks.
    with replacing(path) as partial, partial.open("w+b") as raw, h5py.File(raw, "w") as file:
        file.attrs["format_version"] = FORMAT_VERSION
        file[DESCRIPTION] = json.dumps(description)
        for name, array in arrays.items():
            is_text = array.dtype.kind in "UO"
            file[name] = array.astype(str).astype(h5py.string_dtype()) if is_text else array


def load_arrays(path: Path, group: str = "/", only: Sequence[str] = ()) -> dict[str, np.ndarray]:
    """Every array under `group`, or `only` those named; none if there is no such group."""
    arrays = {}

    def collect(name: str, item: h5py.HLObject) -> None:
        if isinstance(item, h5py.Dataset) and name != DESCRIPTION:
            is_text = h5py.check_string_dtype(item.dtype)
            arrays[name] = np.asarray(item.asstr()[()], str) if is_text else np.asarray(item[()])

    with _open(path) as file:
        if only:
            for name in only:
                collect(name, file.get(group + name))
        elif group in file:
            file[group].visititems(collect)
    return arrays


def load_description(path: Path) -> Any:
    with _open(path) as file:
        return json.loads(file[DESCRIPTION][()])


@contextmanager
def _open(path: Path) -> Iterator[h5py.File]:
    # Each file has one writer and is renamed into place; network file systems may lack locks.
    with h5py.File(path, "r", locking=False) as file:
        if file.attrs["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer Samefold. Upgrade to read it.")
        yield file
