"""What a user can tell a reader."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.datasets.readers.numbers import cell_text, to_numbers
from samefold.errors import InputError

ColumnKey = str | int  # a name or a position

FOR_EVERY_FILE = ("test", "order", "extras", "image_shape", "resize", "colour")
FOR_MATRICES = ("drop", "keep", "missing", "drop_unlabelled")
FOR_TABLES = (*FOR_MATRICES, "label", "groups", "categorical", "decimal")
FOR_GRIDS = (*FOR_TABLES, "header", "skip_rows", "samples_in")


@dataclass(frozen=True)
class ReadOptions:
    """The fields of `settings.reading.ReadSettings`, and what the workflow adds."""

    label: ColumnKey | None = None
    label_file: str | Path | None = None
    groups: ColumnKey | None = None
    order: ColumnKey | None = None
    test: str | Path | None = None
    drop: Sequence[ColumnKey] = ()
    keep: Sequence[ColumnKey] = ()
    categorical: Sequence[ColumnKey] = ()
    missing: Sequence[str | float] = ()
    drop_unlabelled: bool = False
    header: bool | None = None
    skip_rows: int = 0
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    variables: Sequence[str] = ()
    samples_in: str | None = None
    image_shape: Sequence[int] | bool | None = None
    resize: Sequence[int] | None = None
    colour: bool = False
    extras: Sequence[ColumnKey] = ()  # columns for `Dataset.extras`, under `str(column)`
    # The training data: the file must match it, and need have no labels.
    like: Dataset | None = None

    @property
    def carried(self) -> dict[ColumnKey, str]:
        """The columns that go into `Dataset.extras`, each with the setting that names it."""
        columns = dict.fromkeys(self.extras, "split.column")
        if self.order is not None and self.order not in ("rows", "none"):
            columns[self.order] = "order"
        return columns

    @property
    def missing_marks(self) -> list[str]:
        return [cell_text(mark) for mark in self.missing]

    def allow(self, kind: str, *names: str) -> None:
        """Refuse any other setting. Those of the training data may stem from another format."""
        for field in () if self.like else fields(self):
            is_given = getattr(self, field.name) not in (field.default, [])
            if is_given and field.name not in (*FOR_EVERY_FILE, *names):
                raise InputError(f"`{field.name}` does not apply to {kind}")

    def in_rows(self) -> Self:
        """The options for arrays whose format puts the samples in rows."""
        return replace(self, samples_in="rows", encoding=None)

    def blank_out(self, X: Matrix, spared: Sequence[int] = ()) -> Matrix:
        """Turn the numbers listed in `missing` into NaN, except in the spared columns."""
        if not self.missing:
            return X
        marks = to_numbers(np.array(self.missing_marks, object), "point")[0]
        if isinstance(X, np.ndarray):
            is_blank = np.isin(X, marks) & ~np.isin(np.arange(X.shape[1]), spared)
            return np.where(is_blank, np.nan, X) if is_blank.any() else X
        X.data = np.where(np.isin(X.data, marks) & ~np.isin(X.indices, spared), np.nan, X.data)
        return X
