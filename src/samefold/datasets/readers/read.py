"""Reading a user's file."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.pixels import settle_images
from samefold.errors import InputError, suggest
from samefold.limits import require_file_size


def read_dataset(path: Path, **settings: Any) -> Dataset:
    """A file or a folder of images. `settings` are the fields of `ReadOptions`."""
    options = ReadOptions(**settings)
    if not (path.is_file() or path.is_dir()):
        hint = suggest(path.name, (neighbour.name for neighbour in path.parent.glob("*")))
        raise InputError(f"There is no file {path}. {hint}".strip())
    require_file_size(path)
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise InputError("the file is empty")
        dataset = settle_images(_reader_of(path).read(path, options), options)
    except (InputError, MemoryError) as error:
        raise InputError(
            f"{path}: {str(error).rstrip('.') or 'it does not fit in memory'}."
        ) from None
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
    given = {name: value for name, value in settings.items() if name != "like"}
    facts = {"settings": given, "column_major": dataset.column_major}
    return replace(dataset, reading=dataset.reading | facts)


def _reader_of(path: Path) -> ModuleType:
    """A module with `read(path, options)`. Its name is spelt out for the fingerprints."""
    if path.is_dir():
        return import_module("samefold.datasets.readers.images")
    match path.suffix.lower():
        case ".mat":
            return import_module("samefold.datasets.readers.mat")
        case ".npz" | ".npy":
            return import_module("samefold.datasets.readers.npz")
        case ".h5" | ".hdf5" | ".hdf":
            return import_module("samefold.datasets.readers.hdf5")
        case ".xlsx" | ".xlsm" | ".xlsb" | ".xls" | ".ods":
            return import_module("samefold.datasets.readers.excel")
        case ".png" | ".jpg" | ".jpeg" | ".bmp" | ".gif" | ".tif" | ".tiff" | ".pgm" | ".ppm":
            return import_module("samefold.datasets.readers.images")
        case ".pkl" | ".pickle" | ".joblib" | ".pt" | ".pth":
            raise InputError("a pickle can run code, so it is never opened. Save it as NPZ or CSV")
        case ".zip" | ".gz" | ".tgz" | ".bz2" | ".xz" | ".tar" | ".rar" | ".7z":
            raise InputError("this is an archive. Unpack it first")
        case _:
            return import_module("samefold.datasets.readers.text")
