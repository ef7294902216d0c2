"""HDF5 files."""

from pathlib import Path

import h5py
import numpy as np

from samefold.datasets.readers.messages import parsing, quoted
from samefold.datasets.readers.variables import Variables
from samefold.errors import InputError
from samefold.limits import require_unpacked_size


def load(path: Path) -> Variables:
    # Through a Python file HDF5 takes no lock, which network file systems may lack.
    with parsing("this HDF5 file"), path.open("rb") as stream, h5py.File(stream) as file:
        if any("pandas_type" in item.attrs for item in checked_items(file, h5py.Group).values()):
            raise InputError("pandas wrote this file, in a layout of its own. Save it as CSV")
        return {
            name: np.asarray(item.asstr()[()], str) if _is_text(item) else np.asarray(item[()])
            for name, item in checked_items(file, h5py.Dataset).items()
        }


def checked_items(file: h5py.File, kind: type) -> dict[str, h5py.HLObject]:
    """The groups or arrays of a file that holds all its data itself, and not too much."""
    links: dict[str, object] = {}
    file.visititems_links(links.__setitem__)
    items = {name: file[name] for name, link in links.items() if isinstance(link, h5py.HardLink)}
    arrays = {name: item for name, item in items.items() if isinstance(item, h5py.Dataset)}
    outside = [name for name, link in links.items() if isinstance(link, h5py.ExternalLink)]
    outside += [name for name, array in arrays.items() if array.external or array.is_virtual]
    if outside:
        raise InputError(f"{quoted(outside[0])} points into another file, which is never followed")
    require_unpacked_size(sum((a.size or 0) * a.dtype.itemsize for a in arrays.values()))
    return {name: item for name, item in items.items() if isinstance(item, kind)}


def _is_text(item: h5py.Dataset) -> bool:
    return item.dtype.kind == "O" and h5py.check_string_dtype(item.dtype) is not None
