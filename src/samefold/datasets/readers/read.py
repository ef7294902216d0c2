"""Reading a user's file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.datasets.files import labels_beside
from samefold.datasets.ordering import settle_order
from samefold.datasets.parts import join_parts
from samefold.datasets.readers.archives import unpacked
from samefold.datasets.readers.labels import settle_labels
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.pixels import IMAGE_SUFFIXES, settle_images
from samefold.datasets.readers.variables import Variables, read_variables
from samefold.errors import InputError, suggest
from samefold.limits import require_file_size


def read_dataset(path: Path, **settings: Any) -> Dataset:
    """Read a file or a folder of images. `settings` are the fields of `ReadOptions`."""
    options = ReadOptions(**settings)
    with _naming(path):
        dataset = _read_file(path, options)
    if options.test:
        with _naming(Path(options.test)):
            test = _read_file(Path(options.test), replace(options, like=dataset, label_file=None))
            test = settle_labels(test, lambda row: f"sample {row + 1}", options)
            dataset = join_parts(dataset, test)
    with _naming(path):
        dataset = settle_order(settle_images(dataset, options), options.order)
    # Without paths, a dataset is stored as the same bytes wherever its files lie.
    given = {k: v for k, v in settings.items() if k not in ("like", "test", "label_file")}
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
    except InputError as error:
        error.args = (f"{path}: {str(error).rstrip('.')}.",)
        raise
    except MemoryError as error:
        raise InputError(f"{path}: {str(error) or 'it does not fit in memory'}.") from None
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None


def _read_file(path: Path, options: ReadOptions) -> Dataset:
    """Each format is imported when it is met, since some libraries are slow to start."""
    with unpacked(path) as file:
        suffix = file.suffix.lower()
        if (variables := _load_variables(file)) is not None:
            label_file = options.label_file or labels_beside(path)
            labels = _load_labels(Path(label_file)) if label_file else {}
            variables = variables | labels if options.label_file else labels | variables
            return read_variables(variables, options, matlab=suffix == ".mat")
        if file.is_dir() or suffix in IMAGE_SUFFIXES:
            from samefold.datasets.readers.images import read
        elif suffix in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
            from samefold.datasets.readers.excel import read
        else:
            from samefold.datasets.readers.text import read
        return read(file, options)


def _load_variables(path: Path) -> Variables | None:
    """The named arrays of a file; None for a format of another kind."""
    if path.is_dir():
        return None
    if path.stat().st_size == 0:
        raise InputError("the file is empty")
    match path.suffix.lower():
        case ".mat":
            from samefold.datasets.readers.mat import load
        case ".npz" | ".npy":
            from samefold.datasets.readers.npz import load
        case ".h5" | ".hdf5" | ".hdf":
            from samefold.datasets.readers.hdf5 import load
        case suffix if suffix in (".parquet", ".pq") or path.name.endswith(".parquet.gzip"):
            from samefold.datasets.readers.frames import load
        case ".pkl" | ".pickle" | ".joblib" | ".pt" | ".pth":
            raise InputError("a pickle can run code, so it is never opened. Save it as NPZ or CSV")
        case ".json" | ".jsonl" | ".xml" | ".html":
            raise InputError("this format is not read. Save the table as CSV")
        case _ if path.name.endswith(("ubyte", ".idx")):
            from samefold.datasets.readers.idx import load
        case _:
            return None
    return load(path)


def _load_labels(path: Path) -> Variables:
    with _naming(path), unpacked(path) as file:
        if not (variables := _load_variables(file)):
            raise InputError("`label_file` must be a MAT, NumPy, HDF5 or idx file")
    return {"labels": next(iter(variables.values()))} if len(variables) == 1 else variables
