"""`samefold predict`: take a new file through the steps that the training file went through."""

import csv
import io
import sys
import tempfile
from dataclasses import replace
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from samefold.cli.flags import FILE_FLAGS, in_flag_terms
from samefold.cli.inspection import checked_settings
from samefold.datasets.dataset import Dataset
from samefold.datasets.prepare import require_finite, resize_images
from samefold.datasets.readers.read import read_dataset
from samefold.datasets.store import load_dataset, save_dataset
from samefold.errors import InputError
from samefold.evaluation.saved_model import SavedModel, load_model

FEATURES = ("hrrp", "image_views")


def predict_file(
    model: Path, data: Path, given: dict[str, Any], out: Path | None, trust: list[str]
) -> None:
    if out and out.resolve() in (model.resolve(), data.resolve()):
        raise InputError(f"--out would overwrite {out}. Give another file.")
    if trust:
        sys.path.insert(0, str(Path.cwd()))
    saved = load_model(model, trust)
    overrides = checked_settings(data, given).model_dump(mode="json", include=set(given))
    dataset = read_like(saved, data, overrides)
    try:
        predicted = saved.model.predict(dataset.X)
    except Exception as error:
        raise InputError(f"{model} failed on {data}: {type(error).__name__}: {error}") from None

    names = dataset.extras or {"row": np.arange(1, len(predicted) + 1)}
    table = io.StringIO()
    rows = zip(*names.values(), predicted, strict=True)
    csv.writer(table, lineterminator="\n").writerows([[*names, "prediction"], *rows])
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(table.getvalue(), encoding="utf-8")
    else:
        sys.stdout.write(table.getvalue())
    print(*_remarks(saved, dataset, predicted, out), sep="\n", file=sys.stderr)


def read_like(saved: SavedModel, data: Path, overrides: dict[str, Any]) -> Dataset:
    """The file's samples as the model takes them."""
    like, description = saved.like, saved.description
    trained = like.reading.get("settings", {})
    # The reader falls back on the training file's variables by itself, if the new file has them.
    settings = {key: trained[key] for key in FILE_FLAGS if key in trained and key != "variables"}
    shape = like.reading.get("image_shape", like.image_shape)
    settings |= {"image_shape": shape[:2] if shape else False} | overrides
    if settings.get("resize") and "image_shape" not in like.reading:
        settings["image_shape"] = None  # it was `resize` that took the rows for images
    colour = len(like.image_shape or ()) == 3
    dataset = read_dataset(data, **settings, colour=colour, like=like)
    dataset = replace(dataset, column_major=like.reading.get("column_major", False))
    try:
        if settings.get("resize"):
            dataset = resize_images(dataset, settings["resize"])
        _require_match(dataset, like)
        require_finite(dataset)
    except InputError as error:
        raise InputError(f"{data}: {error}.") from None

    X = (
        dataset.X.toarray()
        if dataset.is_sparse and not description["layout"]["sparse"]
        else dataset.X
    )
    X = csr_array(X) if description["layout"]["sparse"] else X
    dataset = replace(dataset, X=X, views=like.views)
    if description["features"] in FEATURES:
        dataset = _extract(dataset, description["features"])
    if description["takes_images"]:
        dataset = dataset.as_square_images()
    return dataset.select_views(description["views"])


def _require_match(dataset: Dataset, like: Dataset) -> None:
    if (found := dataset.image_shape) and (needed := like.image_shape) and found != needed:
        raise InputError(
            f"the images are {found[0]}×{found[1]}, and the model needs {needed[0]}×{needed[1]}. "
            f"If they show the same view, use `resize: [{needed[0]}, {needed[1]}]`"
        )
    widths = like.widths if dataset.views and like.views else [sum(like.widths)]
    if widths not in (dataset.widths, [sum(dataset.widths)]):
        found_text, needed_text = (" + ".join(map(str, w)) for w in (dataset.widths, like.widths))
        raise InputError(f"there are {found_text} features, and the model needs {needed_text}")
    if (dataset.X.dtype.kind == "c") != (is_complex := like.X.dtype.kind == "c"):
        raise InputError(f"the model needs {'complex' if is_complex else 'real'} numbers")


def _extract(dataset: Dataset, features: str) -> Dataset:
    """By the task that made the training data's features."""
    task = getattr(import_module(f"samefold.tasks.extract_{features}"), f"extract_{features}")
    with tempfile.TemporaryDirectory(prefix="samefold-") as folder:
        before, after = Path(folder, "before.h5"), Path(folder, "after.h5")
        save_dataset(before, dataset)
        task(data=str(before), output=str(after))
        return load_dataset(after)


def _remarks(
    saved: SavedModel, dataset: Dataset, predicted: np.ndarray, out: Path | None
) -> list[str]:
    remarks = [in_flag_terms(note) for note in dataset.notes]
    then, now = saved.description["versions"]["scikit-learn"], metadata.version("scikit-learn")
    if then != now:
        remarks.append(f"The model was saved with scikit-learn {then}, and this is {now}.")
    if (labelled := dataset.y != "").any():
        share = (predicted == dataset.y)[labelled].mean()
        remarks.append(f"{100 * share:.2f}% agree with the {labelled.sum()} labels in the file.")
    where = f", written to {out}" if out else ""
    return [*remarks, f"{len(predicted)} predictions by {saved.description['method']}{where}."]
