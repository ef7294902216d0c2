"""A fitted model in a file, with what it takes to read new data the way its training data was.

The file is a zip of `model.json` and `model.skops`. Every later release must open it: raise
FORMAT_VERSION, and convert older files in `load_model`, whenever either part changes.
"""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module, metadata
from inspect import isclass
from pathlib import Path
from typing import Any

import numpy as np
import skops.io

from samefold import __version__
from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import listed, parsing
from samefold.errors import InputError
from samefold.evaluation.model import Model
from samefold.files import replacing
from samefold.limits import require_unpacked_size

FORMAT_VERSION = 1
SUFFIX = ".samefold"
DESCRIPTION, OBJECTS = "model.json", "model.skops"

# Only classes that compute. Others in these packages could write files or fetch data.
TRUSTED_CLASSES = (
    "sklearn.",
    "samefold.methods.",
    "samefold.features.",
    "samefold.evaluation.model.",
    "samefold.evaluation.preprocessing.",
)
TRUSTED_FUNCTIONS = ("sklearn.feature_selection.", "sklearn.metrics.")
NEVER_TRUSTED = {"tests", "conftest", "externals", "datasets", "_testing", "_build_utils"}
PLAIN_TYPES = {
    "numpy.dtype",
    "collections.OrderedDict",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csc.csc_array",
}


@dataclass(frozen=True)
class SavedModel:
    model: Model
    description: dict[str, Any]

    @property
    def like(self) -> Dataset:
        """The training file as it was read, without its rows."""
        layout = self.description["layout"]
        return Dataset(
            X=np.empty((0, layout["width"]), complex if layout["complex"] else float),
            y=np.empty(0, str),
            views=layout["views"],
            columns=tuple(layout["columns"]),
            categories={int(c): tuple(names) for c, names in layout["categories"].items()},
            image_shape=layout["image_shape"] and tuple(layout["image_shape"]),
            label_name=layout["label"],
            reading=layout["reading"],
        )


def describe_layout(dataset: Dataset) -> dict[str, Any]:
    return {
        "width": dataset.X.shape[1],
        "sparse": dataset.is_sparse,
        "complex": dataset.X.dtype.kind == "c",
        "views": dataset.views,
        "columns": dataset.columns,
        "categories": dataset.categories,
        "image_shape": dataset.image_shape,
        "label": dataset.label_name,
        "reading": dataset.reading,
    }


def save_model(path: Path, model: Model, description: dict[str, Any]) -> list[str]:
    """Return the types that `load_model` must be told to trust."""
    objects = skops.io.dumps(model)
    versions = {"samefold": __version__, "scikit-learn": metadata.version("scikit-learn")}
    description = {"format_version": FORMAT_VERSION, "versions": versions} | description
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr(DESCRIPTION, json.dumps(description, indent=1))
        archive.writestr(OBJECTS, objects)
    return [name for name in skops.io.get_untrusted_types(data=objects) if not _is_trusted(name)]


def load_model(path: Path, trust: Sequence[str] = ()) -> SavedModel:
    """Runs no code from the file. A class named in `trust` is imported, which runs its module."""
    if not path.is_file():
        raise InputError(f"There is no model file {path}.")
    try:
        if not zipfile.is_zipfile(path):
            raise InputError("this is not a saved model, or it is truncated")
        with parsing("this model"), zipfile.ZipFile(path) as archive:
            require_unpacked_size(sum(member.file_size for member in archive.infolist()))
            description = json.loads(archive.read(DESCRIPTION))
            if description["format_version"] > FORMAT_VERSION:
                raise InputError("a newer Samefold wrote this model. Upgrade to use it")
            return SavedModel(_load_objects(archive.read(OBJECTS), trust), description)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def _load_objects(objects: bytes, trust: Sequence[str]) -> Model:
    types = skops.io.get_untrusted_types(data=objects)
    if unknown := [name for name in types if name not in trust and not _is_trusted(name)]:
        raise InputError(
            f"this model uses {listed(unknown)}, and loading it runs that code. "
            f"If you trust it, add {' '.join(f'--trust {name}' for name in unknown)}"
        )
    try:
        return skops.io.loads(objects, trusted=types)
    except ImportError as error:
        raise InputError(f"{error}. Run this in the folder that holds the module") from None


def _is_trusted(name: str) -> bool:
    if name in PLAIN_TYPES:
        return True
    if not name.startswith(TRUSTED_CLASSES) or NEVER_TRUSTED & set(name.split(".")):
        return False
    module, _, attribute = name.rpartition(".")
    found = getattr(import_module(module), attribute, None)
    defined_there = getattr(found, "__module__", None) == module  # not merely imported by it
    return defined_there and (isclass(found) or name.startswith(TRUSTED_FUNCTIONS))
