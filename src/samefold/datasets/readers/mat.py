"""MATLAB's files, from v4 to v7.3."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from matio import load_from_mat
from matio.v7 import loadmat7
from scipy.io import loadmat
from scipy.sparse import csc_array, issparse

from samefold.datasets.readers.frames import columns_of
from samefold.datasets.readers.hdf5 import checked_items
from samefold.datasets.readers.mat_elements import HEADER_BYTES, check_elements
from samefold.datasets.readers.messages import parsing
from samefold.datasets.readers.variables import Variables
from samefold.errors import InputError

BYTE_ORDERS = {b"IM": "<", b"MI": ">"}
SCIPY_HEADER = b"MATLAB 5.0 MAT-file Platform"
VERSION_73 = (b"\0\2IM", b"\2\0MI")


def load(path: Path) -> Variables:
    with parsing("this MAT file"):
        loaded = {name: value for name, value in _load(path).items() if not name.startswith("__")}
        return dict(pair for item in loaded.items() for pair in _flatten(*item))


def _load(path: Path) -> dict[str, Any]:
    with path.open("rb") as stream:
        header = stream.read(HEADER_BYTES)
        if header.startswith(b"# Created by Octave"):
            raise InputError("this is Octave's text format. Save it with save -v7")
        order = BYTE_ORDERS.get(header[-2:])
        if header[-4:] in VERSION_73:
            with h5py.File(stream) as file:
                checked_items(file, h5py.Dataset)
            return loadmat7(stream, order, None, False, False)  # by name, it would take a lock
        # SciPy counts the characters of UTF-8 text where mat-io expects its bytes.
        has_utf8 = order and check_elements(stream, order)
        if has_utf8 and header.startswith(SCIPY_HEADER):
            return loadmat(stream, spmatrix=False)
    return load_from_mat(str(path), spmatrix=False)


def _flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A struct's fields become variables, named as in MATLAB: `data.X`."""
    if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _flatten(f"{name}.{field}", value[field].item())
    else:
        yield name, _plain(value)


def _plain(value: Any) -> Any:
    """An array, a sparse array, a list for a cell, a dict for a table; None for other objects."""
    if issparse(value):
        value = csc_array(value)
        value.check_format()
        if (np.diff(value.indptr) < 0).any():  # SciPy misses this if the last pointer is 0
            raise ValueError("a sparse matrix's columns overlap")
        return value
    if isinstance(value, pd.DataFrame):
        return columns_of(value)
    if isinstance(value, pd.Categorical):
        return np.append(value.categories.to_numpy(str), "")[value.codes]
    if type(value) is not np.ndarray or value.dtype.names:
        return None
    if value.dtype.kind == "T":
        return np.array([s if isinstance(s, str) else "" for s in value.flat]).reshape(value.shape)
    if value.dtype.kind != "O":
        return value
    cells = [_plain(cell) for cell in value.ravel(order="F")]
    if cells and all(isinstance(cell, np.ndarray) and cell.size <= 1 for cell in cells):
        single = [cell.item() if cell.size else "" for cell in cells]
        return np.array(single, dtype=object).reshape(value.shape, order="F")
    return cells
