"""The order of rows in time."""

import re
import warnings
from dataclasses import replace

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import quoted
from samefold.datasets.readers.numbers import find_decimal, to_numbers
from samefold.errors import InputError

ROWS, NONE = "rows", "none"


def settle_order(dataset: Dataset, order: str | int | None) -> Dataset:
    """Apply the setting `order`. The column that it names is among the dataset's extras."""
    if order is None:
        return dataset
    if order == NONE:
        return replace(dataset, unordered=True)
    if order == ROWS:
        return replace(dataset, order=np.arange(len(dataset.y)))
    extras = dict(dataset.extras)
    cells = extras.pop(str(order)).astype(object)
    times, words = to_numbers(cells, find_decimal([cells], dataset.reading.get("decimal")))
    if (blank := np.isnan(times) & ~words).any():
        raise InputError(f"sample {blank.argmax() + 1} has no time in {quoted(order)} (`order`)")
    ranks = _rank_dates(cells, quoted(order)) if words.any() else _rank(times)
    return replace(dataset, order=ranks, extras=extras)


def _rank(times: np.ndarray) -> np.ndarray:
    return np.unique(times, return_inverse=True)[1]


def _rank_dates(cells: np.ndarray, column: str) -> np.ndarray:
    """All dates must follow one format, and all formats that fit must give one order."""
    import pandas as pd  # slow to import

    formats = ["ISO8601"]
    if not re.match(r"\d{4}-\d\d", cells[0]):
        formats = _formats_of(cells[0])
    readings = [pd.to_datetime(cells, format=f, errors="coerce", utc=True) for f in formats]
    ranks = [_rank(dates.asi8) for dates in readings if not dates.hasnans]
    if not ranks:
        row = max((dates.isna().argmax() for dates in readings), default=0)
        raise InputError(
            f"sample {row + 1} has {quoted(cells[row])} in {column}, and `order` needs numbers, "
            "or dates in one format such as 2024-01-31"
        )
    if any((other != ranks[0]).any() for other in ranks):
        raise InputError(
            f"dates such as {quoted(cells[0])} in {column} can be read in two ways, which give "
            "different orders. Write them as year-month-day, such as 2024-01-31"
        )
    return ranks[0]


def _formats_of(date: str) -> list[str]:
    from pandas.tseries.api import guess_datetime_format

    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(date, dayfirst=first) for first in (False, True)}
    # Nobody writes year, day, month.
    return sorted(guess for guess in guesses if guess and not re.match(r"%Y.?%d", guess))
