"""Splits made by a scikit-learn splitter, or given as pairs of row positions."""

from typing import Any

import numpy as np

from samefold.api.data import GIVEN_ROW, N_GIVEN
from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.evaluation.seeding import seeded
from samefold.evaluation.splits import Split, require_usable


def follows_time(splitter: Any) -> bool:
    """Tell whether the splitter takes the rows to be in time order, as tuning then must."""
    return any(kind.__name__ == "TimeSeriesSplit" for kind in type(splitter).__mro__)


def splits_from(splitter: Any, dataset: Dataset, seed: int) -> list[Split]:
    """Ask the splitter once, for all methods. A repeat ends where a row is tested again."""
    try:
        with seeded(seed):  # for a splitter that shuffles without a seed of its own
            if hasattr(splitter, "split"):
                pairs = list(splitter.split(dataset.X, dataset.class_codes(), dataset.groups))
            else:
                pairs = [(_kept(dataset, train), _kept(dataset, test)) for train, test in splitter]
        rows = np.arange(len(dataset.y))
        pairs = [(rows[train], rows[test]) for train, test in pairs]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"`split` cannot divide these rows: {error}") from None
    if not pairs:
        raise InputError("`split` gives no splits")
    splits, repeat, fold = [], 0, 0
    tested = np.zeros(len(rows), bool)
    for train, test in pairs:
        _require_apart(dataset, train, test)
        if tested[test].any():
            repeat, fold = repeat + 1, 0
            tested[:] = False
        splits.append(Split(repeat, fold, train, test))
        tested[test] = True
        fold += 1
    require_usable(dataset, splits)
    return splits


def _kept(dataset: Dataset, rows: Any) -> np.ndarray:
    """Follow positions in the user's X to the rows that `min_class_size` and `max_rows` left."""
    given = dataset.extras[GIVEN_ROW]
    places = np.full(dataset.reading[N_GIVEN], -1)
    places[given] = np.arange(len(given))
    return places[rows][places[rows] >= 0]


def _require_apart(dataset: Dataset, train: np.ndarray, test: np.ndarray) -> None:
    if np.isin(test, train).any():
        raise InputError("`split` puts a row on both sides")
    if len(np.unique(test)) < len(test):
        raise InputError("`split` tests a row twice in one split")
    if dataset.groups is not None:
        shared = np.intersect1d(dataset.groups[train], dataset.groups[test])
        if len(shared):
            raise InputError(
                f"`split` puts group '{shared[0]}' on both sides. Use a splitter that keeps "
                "groups together, such as StratifiedGroupKFold, or leave `split` out"
            )
