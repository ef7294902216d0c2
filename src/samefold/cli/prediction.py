"""`samefold predict`: apply a saved model to a file."""

import csv
import io
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

from samefold.cli.flags import FILE_FLAGS, in_flag_terms
from samefold.cli.inspection import checked_settings
from samefold.datasets.dataset import Dataset, sort_labels
from samefold.datasets.prepare import resize_images
from samefold.datasets.readers.messages import listed
from samefold.datasets.readers.read import read_dataset
from samefold.errors import InputError
from samefold.evaluation.estimators import supplies
from samefold.evaluation.new_data import prepare_rows
from samefold.evaluation.saved_model import SavedModel, load_model
from samefold.hashing import digest
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import MetricNeeds
from samefold.ownership import published, publishing


def predict_file(
    model: Path,
    data: Path,
    given: dict[str, Any],
    out: Path | None,
    trust: list[str],
    probabilities: bool = False,
) -> None:
    if out:
        _require_free(out, inputs=[model, data])
    if trust:
        sys.path.insert(0, str(Path.cwd()))
    saved = load_model(model, trust)
    if probabilities and not supplies(saved.model.estimator_, "probabilities"):
        raise InputError(
            f"--probabilities: {saved.description.method} gives none. Save a method that does, "
            "such as logistic, by naming it in the study's `save_model`."
        )
    overrides = checked_settings(data, given).model_dump(mode="json", include=set(given))
    dataset = _read_as_in_training(saved, data, overrides)
    columns: dict[str, Any] = dict(dataset.extras) or {"row": range(1, len(dataset.y) + 1)}
    try:
        predicted = saved.model.predict_codes(dataset.X)
        columns["prediction"] = saved.model.classes_[predicted]
        if probabilities:
            by_class = zip(
                saved.model.classes_, saved.model.predict_proba(dataset.X).T, strict=True
            )
            columns |= {f"probability_{label}": values.tolist() for label, values in by_class}
    except Exception as error:
        raise InputError(f"{model} failed on {data}: {type(error).__name__}: {error}") from None

    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(
        [list(columns), *zip(*columns.values(), strict=True)]
    )
    _write(table.getvalue(), out)
    remarks = [in_flag_terms(note) for note in dataset.notes]
    then, now = saved.description.versions["scikit-learn"], metadata.version("scikit-learn")
    if then != now:
        remarks.append(f"The model was saved with scikit-learn {then}, and this is {now}.")
    remarks += _against_labels(saved, dataset, predicted)
    where = f", written to {out}" if out else ""
    remarks.append(f"{len(predicted)} predictions by {saved.description.method}{where}.")
    print(*remarks, sep="\n", file=sys.stderr)


def _writer(out: Path) -> str:
    return f"predict-{digest(out.name)[:12]}"


def _require_free(out: Path, inputs: list[Path]) -> None:
    """Only earlier predictions of ours may be replaced."""
    is_input = out.resolve() in [file.resolve() for file in inputs]
    is_foreign = _holds_data(out) and str(out) not in published(out.parent, _writer(out))
    if is_input or is_foreign or out.is_dir():
        raise InputError(f"--out would overwrite {out}. Give another file.")


def _holds_data(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


def _write(text: str, out: Path | None) -> None:
    if out is None:
        sys.stdout.write(text)
    elif out.exists() and not _holds_data(out):  # a pipe, or an empty file made for the purpose
        out.write_text(text, encoding="utf-8")
    else:
        with publishing(out.parent, _writer(out)) as staging:
            (staging / out.name).write_text(text, encoding="utf-8")


def _read_as_in_training(saved: SavedModel, data: Path, overrides: dict[str, Any]) -> Dataset:
    layout = saved.description.layout
    trained = layout.reading.get("settings", {})
    # The reader falls back on the training file's variables by itself, if the new file has them.
    settings = {key: trained[key] for key in FILE_FLAGS if key in trained and key != "variables"}
    shape = layout.reading.get("image_shape", layout.image_shape)
    settings |= {"image_shape": shape[:2] if shape else False} | overrides
    if settings.get("resize") and "image_shape" not in layout.reading:
        settings["image_shape"] = None  # it was `resize` that took the rows for images
    colour = len(layout.image_shape or ()) == 3
    dataset = read_dataset(data, **settings, colour=colour, like=layout.as_dataset())
    dataset = replace(dataset, column_major=layout.reading.get("column_major", False))
    try:
        if settings.get("resize"):
            dataset = resize_images(dataset, settings["resize"])
        return prepare_rows(dataset, saved.description)
    except InputError as error:
        raise InputError(f"{data}: {str(error).rstrip('.')}.") from None


def _against_labels(saved: SavedModel, dataset: Dataset, predicted: np.ndarray) -> Iterator[str]:
    """Report the study's metrics on the rows whose labels are among the model's classes."""
    classes = saved.model.classes_.tolist()
    known = np.isin(dataset.y, classes)
    unseen = dataset.y[~known & (dataset.y != "")]
    if len(unseen):
        yield (
            f"The model never saw the labels {listed(sort_labels(unseen.tolist()))} "
            f"({len(unseen)} rows, left out of any scores). Its classes are {listed(classes)}."
        )
    if not known.any():
        return
    code_of = {label: code for code, label in enumerate(classes)}
    truth = np.array([code_of[label] for label in dataset.y[known].tolist()])
    share = (predicted[known] == truth).mean()
    which = "other labels" if len(unseen) else "labels"
    yield f"{100 * share:.2f}% agree with the {len(truth)} {which} in the file."

    positive = saved.description.positive
    outputs: dict[MetricNeeds, np.ndarray] = {"labels": predicted}
    for metric in (BUILT_IN[name] for name in saved.description.metrics):
        if not supplies(saved.model.estimator_, metric.needs):
            continue
        if metric.needs not in outputs:
            outputs[metric.needs] = saved.model.output(dataset.X, metric.needs)
        value = metric.score(truth, outputs[metric.needs][known], len(classes), positive)
        shown = metric.level(value) if isfinite(value) else "undefined on these rows"
        if metric.uses_positive and positive is not None:
            shown += f" (positive class '{classes[positive]}')"
        yield f"  {metric.label}: {shown}"
