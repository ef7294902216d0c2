"""Folds that the user made: a file with repeat, fold, row and part, as `samefold folds` writes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.evaluation.column_files import Columns, read_columns
from samefold.evaluation.splits import Split, require_groups_apart, require_usable
from samefold.settings.studies import Given, SplitSettings


def with_file_read(
    split: SplitSettings, name: str
) -> SplitSettings | Callable[[Dataset], list[Split]]:
    """Turn a `given` split into a function, so that the code of fits need not include readers."""
    return partial(read_folds, split.file, name) if isinstance(split, Given) else split


def read_folds(path: Path, name: str, dataset: Dataset) -> list[Split]:
    """Read a dataset's splits.

    Without `part`, the listed rows are tested and all others train. Without `row`, a repeat lists
    every row in order.
    """
    columns, n_rows, splits = read_columns(path), len(dataset.y), []
    if len(set(columns.cells.get("dataset", ()))) > 1:
        columns = columns.where("dataset", name)
    folds = columns.whole_numbers("fold")
    repeats = columns.whole_numbers("repeat") if "repeat" in columns.cells else 0 * folds
    rows, is_test = _rows(columns, repeats, n_rows), _are_test(columns)
    for repeat, fold in np.unique(np.column_stack([repeats, folds]), axis=0).tolist():
        inside = (repeats == repeat) & (folds == fold)
        if (counts := np.bincount(rows[inside])).max() > 1:
            place = f"repeat {repeat}, fold {fold}"
            raise columns.error(f"{place} lists row {counts.argmax() + 1} more than once")
        train, test = np.sort(rows[inside & ~is_test]), np.sort(rows[inside & is_test])
        if "part" not in columns.cells:
            train = np.setdiff1d(np.arange(n_rows), test)
        require_groups_apart(dataset, train, test, path.name)
        splits.append(Split(repeat, fold, train, test))
    require_usable(dataset, splits)
    return splits


def _rows(columns: Columns, repeats: np.ndarray, n_rows: int) -> np.ndarray:
    if "row" not in columns.cells:
        if (np.unique(repeats, return_counts=True)[1] != n_rows).any():
            raise columns.error(f"without a column 'row', it must list all {n_rows} rows")
        return np.argsort(np.argsort(repeats, kind="stable")) % n_rows
    rows = columns.whole_numbers("row")
    if (outside := (rows < 1) | (rows > n_rows)).any():
        entry = int(outside.argmax())
        raise columns.error(f"there is no row {rows[entry]}; rows run from 1 to {n_rows}", entry)
    return rows - 1


def _are_test(columns: Columns) -> np.ndarray:
    if "part" not in columns.cells:
        return np.ones(len(columns), bool)
    parts = np.char.lower(columns.texts("part"))
    if (unknown := ~np.isin(parts, ("train", "test"))).any():
        entry = int(unknown.argmax())
        raise columns.error(f"the part must be train or test, not '{parts[entry]}'", entry)
    return parts == "test"
