"""Predictions that another program made on exported folds, as the records of a method."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.evaluation.column_files import Columns
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.records import Record, empty_record
from samefold.evaluation.splits import Split
from samefold.methods.outputs import as_columns

SCORE = "score_"
ROUNDING = 1e-3  # by which probabilities that were written as text may miss a sum of 1
Test = tuple[int, int, int]  # repeat, fold, and row from 1


def import_records(columns: Columns, dataset: Dataset, splits: list[Split]) -> list[Record]:
    """Every test row of every split must be there once, in any order, and nothing else."""
    tests = [(s.repeat, s.fold, row + 1) for s in splits for row in s.test.tolist()]
    entries = _match(columns, tests)
    repeat, fold, row = np.array(tests, np.int32).T
    predictions = Predictions(
        repeat=repeat,
        fold=fold,
        row=row - 1,
        truth=dataset.class_codes()[row - 1].astype(np.int32),
        predicted=_class_codes(columns, dataset.classes)[entries],
    )
    scores = _scores(columns, dataset.classes)
    if scores is not None and _are_probabilities(scores):
        predictions = replace(predictions, probabilities=scores[entries])
    elif scores is not None:
        predictions = replace(predictions, scores=as_columns(scores[entries]))
    return [
        empty_record(split, predictions=part)
        for split, part in zip(splits, predictions.by_split(), strict=True)
    ]


def _match(columns: Columns, tests: list[Test]) -> list[int]:
    """Find each test's entry in the file."""
    keys = [columns.whole_numbers(name).tolist() for name in ("repeat", "fold", "row")]
    wanted = set(tests)
    entries: dict[Test, int] = {}
    for entry, test in enumerate(zip(*keys, strict=True)):
        if test not in wanted:
            raise columns.error(f"{_named(test)} is no test row of the study's folds", entry)
        if test in entries:
            raise columns.error(f"{_named(test)} is there a second time", entry)
        entries[test] = entry
    if missing := [test for test in tests if test not in entries]:
        others = f", and {len(missing) - 1:,} more" if missing[1:] else ""
        raise columns.error(f"there is no prediction for {_named(missing[0])}{others}")
    return [entries[test] for test in tests]


def _named(test: Test) -> str:
    repeat, fold, row = test
    return f"row {row} of repeat {repeat}, fold {fold}"


def _class_codes(columns: Columns, classes: list[str]) -> np.ndarray:
    """A number matches its class however it is written: 1, 1.0 or 1.000000e+00."""
    by_text = {label: code for code, label in enumerate(classes)}
    by_value = {_value(label): code for code, label in enumerate(classes)}
    codes = np.empty(len(columns), np.int32)
    for entry, text in enumerate(columns.texts("prediction").tolist()):
        code = by_text.get(text, by_value.get(_value(text)))
        if code is None:
            shown = ", ".join(f"'{label}'" for label in classes[:10])
            raise columns.error(f"'{text}' is not a class. The classes are {shown}", entry)
        codes[entry] = code
    return codes


def _value(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return text


def _scores(columns: Columns, classes: list[str]) -> np.ndarray | None:
    given = [name for name in columns.cells if name.startswith(SCORE)]
    if not given:
        return None
    names = []
    for label in classes:
        as_in_matlab = SCORE + re.sub(r"\W", "_", label, flags=re.ASCII)
        spellings = [name for name in (SCORE + label, as_in_matlab) if name in given]
        if not spellings or spellings[0] in names:
            raise columns.error(f"there is a column '{given[0]}', but no '{SCORE}{label}'")
        names.append(spellings[0])
    scores = np.column_stack([columns.numbers(name) for name in names])
    if np.isnan(scores).any():
        raise columns.error("a score is NaN", int(np.isnan(scores).any(axis=1).argmax()))
    return scores


def _are_probabilities(scores: np.ndarray) -> bool:
    return bool((scores >= 0).all() and (np.abs(scores.sum(axis=1) - 1) < ROUNDING).all())
