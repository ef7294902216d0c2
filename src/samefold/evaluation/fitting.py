"""One method on one split."""

import random
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.inputs import make_inputs
from samefold.evaluation.metrics import score
from samefold.evaluation.model import Model
from samefold.evaluation.recipe import Recipe, Setting, expand
from samefold.evaluation.records import Record, clean_message
from samefold.evaluation.splits import Split, seed_of
from samefold.evaluation.tuning import predict_settings, tune
from samefold.importing import Reference, resolve

OUT_OF_MEMORY = "out of memory"


@dataclass(frozen=True)
class Rows:
    """One side of a split, as a study's `metrics` and `keep` functions receive it."""

    X: Matrix  # as the estimator sees it
    y: np.ndarray  # positions in `classes`
    classes: list[str]
    data: Dataset  # the same rows before preprocessing
    rows: np.ndarray  # their positions in the whole dataset
    repeat: int
    fold: int
    steps: list[Any] = field(default_factory=list)  # the method's fitted steps, which gave X


@dataclass(frozen=True)
class Fitter:
    recipe: Recipe
    dataset: Dataset
    method_seed: int
    split_seed: int  # leaves out the method, so that all get the same inner folds and inputs
    metrics: list[Reference] = field(default_factory=list)
    keep: list[Reference] = field(default_factory=list)
    probabilities: bool = False

    def run(self, split: Split, inputs: Setting | None = None) -> Record:
        """`inputs` are the rules' outputs for this split; without them they are computed."""
        record = empty_record(split)
        try:
            self._fill(record, split, inputs)
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            return failed_record(split, error)
        return record

    def _fill(self, record: Record, split: Split, inputs: Setting | None) -> None:
        seed = seed_of(self.method_seed, split)
        split_seed = seed_of(self.split_seed, split)
        seed_globals(seed)
        recipe, train = self.recipe, self.dataset.take(split.train)
        X_test, truth = self.dataset.X[split.test], self.dataset.class_codes()[split.test]
        if inputs is None:
            inputs = make_inputs(recipe, train, split_seed)

        def timed(stage: str, function: Callable[..., Any], *arguments: Any) -> Any:
            start = perf_counter()
            result = function(*arguments)
            record.seconds[stage] = perf_counter() - start
            return result

        record.params, remark = timed("tune", tune, recipe, train, seed, split_seed)
        record.message = clean_message(remark)
        model = timed("fit", Model().fit, recipe, record.params, train, seed, inputs)
        predicted = timed("predict", model.predict_codes, X_test)
        record.scores = score(truth, predicted)
        samples = {"row": split.test, "truth": truth, "predicted": predicted}
        record.samples = {name: values.astype(np.int32) for name, values in samples.items()}
        if self.probabilities and hasattr(model.estimator_, "predict_proba"):
            record.samples["probabilities"] = model.predict_proba(X_test)

        if recipe.sweep:
            swept = expand(recipe.sweep)
            settings = [record.params | setting for setting in swept]
            outcomes = predict_settings(recipe, settings, train, X_test, seed, inputs)
            record.sweep = [
                {"setting": setting, **({} if isinstance(o, Exception) else score(truth, o))}
                for setting, o in zip(swept, outcomes, strict=True)
            ]
        if self.metrics or self.keep:
            self._run_study_code(record, model, split)

    def _run_study_code(self, record: Record, model: Model, split: Split) -> None:
        codes, classes = self.dataset.class_codes(), model.classes_.tolist()
        steps = model.front_.steps_
        sides = [
            Rows(model.transform(part.X), codes[rows], classes, part, rows, *split[:2], steps)
            for rows in (split.train, split.test)
            for part in [self.dataset.take(rows)]
        ]
        for reference in self.metrics:
            found = _call_named(reference, model.estimator_, *sides)
            record.scores |= {name: float(value) for name, value in found.items()}
        for reference in self.keep:
            for name, value in _call_named(reference, model.estimator_, *sides).items():
                if (array := np.array(value)).dtype.kind not in "biufcU":
                    raise TypeError(f"{reference['path']} must keep arrays of numbers or text")
                record.kept[name] = array


def seed_globals(seed: int) -> None:
    """For estimators that draw from the global generators."""
    random.seed(seed)
    np.random.seed(seed)


def load_method(
    fields: dict[str, Any], dataset: Dataset, views: list[str | int]
) -> tuple[Recipe, Dataset]:
    """Import a method's code, and give it the dataset in the form that it takes."""
    recipe = Recipe(**fields)
    for part in [*recipe.steps, fields]:
        resolve(part["estimator"])
    if recipe.takes_images():
        dataset = dataset.as_square_images()
    scale = fields["scale"] or dataset.default_scale
    return replace(recipe, scale=scale), dataset.select_views(views)


def _call_named(reference: Reference, *arguments: Any) -> dict[str, Any]:
    """A function's values by name. A lone value takes the function's name; None gives none."""
    found = resolve(reference)(*arguments)
    if found is None or isinstance(found, dict):
        return found or {}
    return {reference["path"].rpartition(".")[2]: found}


def empty_record(split: Split, **outcome: Any) -> Record:
    return Record(split.repeat, split.fold, len(split.train), len(split.test), **outcome)


def failed_record(split: Split, error: BaseException) -> Record:
    out_of_memory = isinstance(error, MemoryError)
    kind = OUT_OF_MEMORY if out_of_memory else type(error).__name__
    message = clean_message(f"{kind}: {error}".removesuffix(": "))
    return empty_record(split, status="failed", message=message, retryable=out_of_memory)
