"""Fitting a method once more, for new data, and saving it."""

import csv
import traceback
from collections.abc import Callable
from pathlib import Path

import numpy as np

from samefold.datasets.dataset import Matrix
from samefold.evaluation.fitting import Fitter
from samefold.evaluation.model import Model
from samefold.evaluation.records import Record, empty_record, failed_record, raise_if_disk_full
from samefold.evaluation.saved_model import (
    ModelDescription,
    load_model,
    save_model,
)
from samefold.evaluation.seeding import seed_globals
from samefold.evaluation.splits import Split
from samefold.settings.description import StudyDescription

CHECKED_ROWS = 50
# Without a `timeout`, a refit counts as hanging once it takes this much longer than a split did.
PATIENCE, LEAST_SECONDS = 20, 120
ALL_ROWS = Split(repeat=0, fold=0, train=np.arange(0), test=np.arange(0))  # names a refit's record


def rows_to_refit(study: StudyDescription, first: Split) -> np.ndarray | None:
    """Return None for all rows. A fixed test set stays unseen, as the model may be tried on it."""
    return first.train if study.settings.split.kind == "fixed" else None


def refit_and_save(
    load: Callable[[], Fitter], rows: np.ndarray | None, description: ModelDescription, file: Path
) -> Record:
    """Save a model and check that it loads again. The record says whether that succeeded."""
    stage = "refitting"
    try:
        fitter = load()
        model, setting = fitter.refit(rows)
        stage = "saving"
        found = {"params": setting, "takes_images": fitter.recipe.takes_images()}
        trust = save_model(file, model, description.model_copy(update=found))
        stage = "loading it again"
        _require_same(load_model(file, trust).model, model, fitter.dataset.X[:CHECKED_ROWS])
    except (Exception, SystemExit) as error:
        raise_if_disk_full(error)
        traceback.print_exc()
        record = failed_record(ALL_ROWS, error)
        record.message = f"{stage} failed: {record.message}"
        return record
    return empty_record(ALL_ROWS)


def refit_seconds(
    study_folder: Path, dataset: str, method: str, n_rows: int, timeout: float | None
) -> int:
    """Return a split's time limit, raised for the greater number of rows."""

    def read(file: str) -> list[dict[str, str]]:
        with (study_folder / file).open(encoding="utf-8", newline="") as stream:
            rows = csv.DictReader(stream)
            return [row for row in rows if (row["dataset"], row["method"]) == (dataset, method)]

    slowest = max(
        sum(float(value) for column, value in row.items() if column.endswith("_seconds"))
        for row in read("timings.csv")
    )
    growth = (n_rows / int(read("scores.csv")[0]["n_train"])) ** 2
    return round((timeout or max(LEAST_SECONDS, PATIENCE * slowest)) * growth + 1)


def _require_same(loaded: Model, fitted: Model, X: Matrix) -> None:
    predictions = []
    for model in (loaded, fitted):
        seed_globals(0)
        predictions.append(model.predict_codes(X))
    if not np.array_equal(predictions[0], predictions[1]):
        raise ValueError("it predicts differently from the fitted model")
