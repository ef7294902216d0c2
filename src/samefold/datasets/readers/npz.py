"""NumPy's NPZ and NPY files."""

import zipfile
from math import prod
from pathlib import Path
from typing import IO

import numpy as np

from samefold.datasets.readers.messages import parsing, quoted
from samefold.datasets.readers.variables import Variables
from samefold.errors import InputError
from samefold.limits import require_unpacked_size


def load(path: Path) -> Variables:
    variables = {}
    with parsing("this NumPy file"):
        if path.suffix.lower() == ".npy":
            with path.open("rb") as file:
                variables["data"] = _load(file, path.name)
        else:
            with zipfile.ZipFile(path) as archive:
                require_unpacked_size(sum(member.file_size for member in archive.infolist()))
                for member in archive.namelist():
                    name = member.removesuffix(".npy")
                    with archive.open(member) as stream:
                        variables[name] = _load(stream, name)
    return variables


def _load(stream: IO[bytes], name: str) -> np.ndarray:
    npy = np.lib.format
    old = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise InputError(
            f"{quoted(name)} is a pickle, which can run code and is never opened. "
            "Save it as numbers or text, as with .astype(str)"
        )
    require_unpacked_size(prod(shape) * dtype.itemsize)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)
