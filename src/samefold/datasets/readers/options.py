"""What a user can tell a reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samefold.datasets.dataset import Dataset

Column = str | int


@dataclass(frozen=True)
class ReadOptions:
    """The fields of `settings.reading.ReadSettings`, and what the workflow adds."""

    label: Column | None = None
    groups: Column | None = None
    order: Column | None = None
    test: str | Path | None = None
    drop: Sequence[Column] = ()
    keep: Sequence[Column] = ()
    categorical: Sequence[Column] = ()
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
    extras: Sequence[Column] = ()  # columns for `Dataset.extras`, under `str(column)`
    # A saved model's training data, without rows: the file must match it and need have no labels.
    like: Dataset | None = None

    @property
    def carried(self) -> dict[Column, str]:
        """The columns that go into `Dataset.extras`, each with the setting that names it."""
        columns = dict.fromkeys(self.extras, "split.column")
        if self.order is not None and self.order not in ("rows", "none"):
            columns[self.order] = "order"
        return columns
