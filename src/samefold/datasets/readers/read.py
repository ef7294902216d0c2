"""Reading a user's file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.datasets.ordering import settle_order
from samefold.datasets.parts import join_parts
from samefold.datasets.readers.labels import settle_labels
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.pixels import settle_images
from samefold.errors import InputError, suggest
from samefold.limits import require_file_size


def read_dataset(path: Path, **settings: Any) -> Dataset:
    """A file or a folder of images. `settings` are the fields of `ReadOptions`."""
    options = ReadOptions(**settings)
    with _naming(path):
        dataset = _read_file(path, options)
    if options.test:
        with _naming(Path(options.test)):
            like = replace(options, like=dataset, test=None)
            test = _read_file(Path(options.test), like)
            test = settle_labels(test, lambda row: f"sample {row + 1}", options)
            dataset = join_parts(dataset, test)
    with _naming(path):
        dataset = settle_order(settle_images(dataset, options), options.order)
    given = {name: value for name, value in settings.items() if name not in ("like", "test")}
    facts = {"settings": given, "column_major": dataset.column_major}
    return replace(dataset, reading=dataset.reading | facts)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Check that the file is there, and put its name before any complaint."""
    if not (path.is_file() or path.is_dir()):
        hint = suggest(path.name, (neighbour.name for neighbour in path.parent.glob("*")))
        raise InputError(f"There is no file {path}. {hint}".strip())
    require_file_size(path)
    try:
        yield
    except (InputError, MemoryError) as error:
        raise InputError(
            f"{path}: {str(error).rstrip('.') or 'it does not fit in memory'}."
        ) from None
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None


def _read_file(path: Path, options: ReadOptions) -> Dataset:
    if path.is_file() and path.stat().st_size == 0:
        raise InputError("the file is empty")
    return _reader_of(path).read(path, options)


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
