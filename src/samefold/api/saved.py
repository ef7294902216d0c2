"""A saved model, for arrays and data frames."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samefold.api.data import TEXT_LABELS, read_rows
from samefold.datasets.dataset import Matrix
from samefold.datasets.prepare import resize_images
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.pixels import settle_images
from samefold.errors import InputError
from samefold.evaluation import saved_model
from samefold.evaluation.estimators import supplies
from samefold.evaluation.new_data import prepare_rows


def load_model(path: Path | str, trust: Sequence[str] = ()) -> "Predictor":
    """Open a saved model. `trust` names those of your own classes that it may import."""
    trust = [trust] if isinstance(trust, str) else trust
    if trust and "" not in sys.path and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return Predictor(saved_model.load_model(Path(path), trust))
    except saved_model.Untrusted as error:
        raise InputError(f"{error.reason} If you trust it, pass trust={error.names!r}.") from None


class Predictor:
    """It takes rows as the training data had them, and prepares them in the same way."""

    def __init__(self, saved: saved_model.SavedModel) -> None:
        self._saved = saved
        self.method = saved.description.method
        self.params = saved.description.params
        self.estimator_ = saved.model.estimator_
        self.classes_ = saved.model.classes_
        if not saved.description.layout.reading.get(TEXT_LABELS):
            self.classes_ = _as_pandas_would_read(self.classes_.tolist())

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self._saved.model.predict_codes(self._prepare(X))]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return a column for each of `classes_`."""
        if not supplies(self.estimator_, "probabilities"):
            raise InputError(f"The saved method, {self.method}, gives no probabilities.")
        return self._saved.model.predict_proba(self._prepare(X))

    def __repr__(self) -> str:
        return f"<{self.method}, trained on {self._saved.description.dataset}>"

    def _prepare(self, X: Any) -> Matrix:
        layout = self._saved.description.layout
        trained = layout.reading.get("settings", {})
        shape = layout.reading.get("image_shape", layout.image_shape)
        options = ReadOptions(
            missing=trained.get("missing", ()),
            image_shape=shape[:2] if shape else None,
            colour=len(layout.image_shape or ()) == 3,
            like=layout.as_dataset(),
        )
        dataset = settle_images(read_rows(X, None, options), options)
        dataset = replace(dataset, column_major=layout.reading.get("column_major", False))
        if layout.image_shape and trained.get("resize"):
            dataset = resize_images(dataset, list(layout.image_shape[:2]))
        return prepare_rows(dataset, self._saved.description).X


def _as_pandas_would_read(classes: list[str]) -> np.ndarray:
    """Return numbers or truth values where every label is one, so that they equal the user's y."""
    if set(classes) == {"False", "True"}:
        return np.array(classes) == "True"
    with suppress(ValueError):
        if all(label == str(int(label)) for label in classes):
            return np.array([int(label) for label in classes])
    with suppress(ValueError):
        if all(label == str(float(label)).removesuffix(".0") for label in classes):
            return np.array(classes, float)
    return np.array(classes)
