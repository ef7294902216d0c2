"""A fitted model in a file, with what it takes to read new data the way its training data was.

The file is a zip of `model.json` and `model.skops`. Every later release must open it: raise
FORMAT_VERSION, and convert older files in `load_model`, whenever either part changes.
"""

import io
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
from pydantic import BaseModel, ConfigDict, JsonValue

from samefold import __version__
from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import listed, parsing
from samefold.errors import InputError
from samefold.evaluation.model import Model
from samefold.files import replacing
from samefold.limits import require_unpacked_size
from samefold.metrics.built_in import ALWAYS_SCORED
from samefold.settings.description import StudyDescription, positive_code

FORMAT_VERSION = 2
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


class Layout(BaseModel):
    """The training file as it was read, without its rows."""

    width: int = 0
    sparse: bool = False
    complex: bool = False
    views: dict[str, int] = {}
    columns: tuple[str, ...] = ()
    categories: dict[int, tuple[str, ...]] = {}
    image_shape: tuple[int, ...] | None = None
    label: str = ""
    reading: dict[str, Any] = {}

    @classmethod
    def of(cls, dataset: Dataset) -> "Layout":
        return cls(
            width=dataset.X.shape[1],
            sparse=dataset.is_sparse,
            complex=dataset.X.dtype.kind == "c",
            views=dataset.views,
            columns=dataset.columns,
            categories=dataset.categories,
            image_shape=dataset.image_shape,
            label=dataset.label_name,
            reading=dataset.reading,
        )

    def as_dataset(self) -> Dataset:
        return Dataset(
            X=np.empty((0, self.width), complex if self.complex else float),
            y=np.empty(0, str),
            views=self.views,
            columns=self.columns,
            categories=self.categories,
            image_shape=self.image_shape,
            label_name=self.label,
            reading=self.reading,
        )


class ModelDescription(BaseModel):
    """The content of model.json."""

    model_config = ConfigDict(extra="allow")

    format_version: int = FORMAT_VERSION
    versions: dict[str, str] = {}
    dataset: str = ""
    method: str = ""
    params: dict[str, JsonValue] = {}
    takes_images: bool = False
    layout: Layout = Layout()
    features: str | None = None
    views: list[str | int] = ["all"]
    metrics: list[str] = list(ALWAYS_SCORED)  # the study's built-in ones, its own choice first
    positive: int | None = None  # a position in the model's classes

    @property
    def own_features(self) -> str | None:
        """The dotted path of the user's function for `features`, if there is one."""
        return self.features if self.features and "." in self.features else None


class Untrusted(InputError):
    def __init__(self, path: Path, names: list[str]) -> None:
        self.names = names
        self.reason = f"{path}: this model uses {listed(names)}, and loading it runs that code."
        flags = " ".join(f"--trust {name}" for name in names)
        super().__init__(f"{self.reason} If you trust it, add {flags}.")


@dataclass(frozen=True)
class SavedModel:
    model: Model
    description: ModelDescription


def describe_model(
    study: StudyDescription, dataset: str, method: str, as_read: Dataset, features: str | None
) -> ModelDescription:
    """Describe a scored study's model. `as_read` is its dataset before noise and `features`."""
    data, chosen = study.datasets[dataset], study.settings.metric
    built_in = [name for name in study.metrics if name not in study.own_metrics]
    return ModelDescription(
        dataset=dataset,
        method=method,
        layout=Layout.of(as_read),
        features=features,
        views=study.settings.views[0],
        metrics=sorted(built_in, key=lambda name: name != chosen),
        positive=positive_code(data.class_counts, data.positive),
    )


def save_model(path: Path, model: Model, description: ModelDescription | None = None) -> list[str]:
    """Return the types that `load_model` must be told to trust."""
    objects = skops.io.dumps(model)
    versions = {"samefold": __version__, "scikit-learn": metadata.version("scikit-learn")}
    description = (description or ModelDescription()).model_copy(update={"versions": versions})
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr(DESCRIPTION, description.model_dump_json(indent=1))
        archive.writestr(OBJECTS, objects)
    return types_to_trust(path)


def load_model(path: Path, trust: Sequence[str] = ()) -> SavedModel:
    """Load a model, running no code from the file. Importing what `trust` names runs its module."""
    if not path.is_file():
        raise InputError(f"There is no model file {path}.")
    try:
        if not zipfile.is_zipfile(path):
            raise InputError("this is not a saved model, or it is truncated")
        with parsing("this model"), zipfile.ZipFile(path) as archive:
            require_unpacked_size(sum(member.file_size for member in archive.infolist()))
            fields = json.loads(archive.read(DESCRIPTION))
            if fields["format_version"] > FORMAT_VERSION:
                raise InputError("a newer Samefold wrote this model. Upgrade to use it")
            description, objects = ModelDescription.model_validate(fields), archive.read(OBJECTS)
            _require_known_protocol(objects)
            types = skops.io.get_untrusted_types(data=objects)
            if unknown := [name for name in _foreign(types, description) if name not in trust]:
                raise Untrusted(path, unknown)
            model = _load_objects(objects, types)
            if description.format_version == 1:
                _upgrade_from_format_1(model)
            return SavedModel(model, description)
    except Untrusted:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def types_to_trust(path: Path) -> list[str]:
    """List the types that `load_model` must be told to trust."""
    with zipfile.ZipFile(path) as archive:
        types = skops.io.get_untrusted_types(data=archive.read(OBJECTS))
        description = ModelDescription.model_validate_json(archive.read(DESCRIPTION))
    return _foreign(types, description)


def _foreign(types: list[str], description: ModelDescription) -> list[str]:
    names = [name for name in types if not _is_trusted(name)]
    return [*names, description.own_features] if description.own_features else names


def _upgrade_from_format_1(model: Model) -> None:
    model.transforms_ = vars(model).pop("front_")
    model.transforms_.metadata_ = vars(model.transforms_).pop("facts_")


def _require_known_protocol(objects: bytes) -> None:
    def protocol(dump: bytes) -> int:
        return json.loads(zipfile.ZipFile(io.BytesIO(dump)).read("schema.json"))["protocol"]

    if protocol(objects) > protocol(skops.io.dumps(None)):
        raise InputError(
            f"a newer skops wrote this model, in its protocol {protocol(objects)}. Upgrade skops"
        )


def _load_objects(objects: bytes, types: list[str]) -> Model:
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
