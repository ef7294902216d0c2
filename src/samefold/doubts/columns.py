"""Single columns beside the label, and a quick search for those worth a closer look."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from samefold.datasets.dataset import Dataset
from samefold.doubts.probe import balanced_sample

SAMPLE_CELLS = 1_000_000
SAMPLE_ROWS = 500
MOST_SUSPECTS = 12


@dataclass(frozen=True)
class Column:
    position: int
    name: str
    is_category: bool
    values: np.ndarray  # the distinct ones, rising; infinity stands for a missing value
    codes: np.ndarray  # each row's position in `values`

    @property
    def is_whole(self) -> bool:
        return bool((self.values == self.values.round()).all())


def read_column(dataset: Dataset, position: int) -> Column:
    values, codes = np.unique(_dense(dataset.X[:, [position]]).ravel(), return_inverse=True)
    return Column(
        position=position,
        name=dataset.columns[position] if dataset.columns else _place_in_file(dataset, position),
        is_category=position in dataset.categories,
        values=values,
        codes=codes,
    )


def find_suspects(dataset: Dataset, y: np.ndarray) -> list[Column]:
    """Columns in which equal or adjacent values mostly share a class, in a sample of the rows."""
    if dataset.image_shape or np.iscomplexobj(dataset.X):
        return []
    positions = np.setdiff1d(np.arange(dataset.X.shape[1]), dataset.vouched)
    if dataset.is_sparse:  # a column can only tell classes apart if it is zero in one at most
        filled = np.bincount(dataset.X.tocsr().indices, minlength=dataset.X.shape[1])
        positions = positions[filled[positions] >= 0.8 * (len(y) - np.bincount(y).max())]
    if not len(positions):
        return []
    rows = balanced_sample(y, max(SAMPLE_ROWS, SAMPLE_CELLS // len(positions)))
    columns = np.ascontiguousarray(_dense(dataset.X[rows][:, positions]).T)
    rising = np.argsort(columns, axis=1)
    values, classes = np.take_along_axis(columns, rising, axis=1), y[rows][rising]
    tied, changes = values[:, 1:] == values[:, :-1], classes[:, 1:] != classes[:, :-1]
    chance = chance_of_change(y[rows])
    by_ties = _steadiest((changes & tied).sum(axis=1), tied.sum(axis=1), chance)
    by_order = _steadiest(changes.sum(axis=1), np.full(len(columns), len(rows) - 1), chance)
    return [read_column(dataset, int(p)) for p in positions[np.union1d(by_ties, by_order)]]


def chance_of_change(y: np.ndarray) -> float:
    """How often two rows drawn at random differ in class."""
    return float(1 - np.sum((np.bincount(y) / len(y)) ** 2))


def _place_in_file(dataset: Dataset, position: int) -> str:
    left_out = dataset.reading.get("left_out", [])
    return str(np.delete(np.arange(dataset.X.shape[1] + len(left_out)), left_out)[position])


def _steadiest(changes: np.ndarray, pairs: np.ndarray, chance: float) -> np.ndarray:
    steady = np.flatnonzero(changes < pairs * chance * 0.6)
    surprise = bdtr(changes[steady], pairs[steady], chance)
    return steady[np.lexsort([changes[steady] / pairs[steady], surprise])[:MOST_SUSPECTS]]


def _dense(X: np.ndarray) -> np.ndarray:
    cells = X if isinstance(X, np.ndarray) else X.toarray()
    return np.where(np.isnan(cells), np.inf, cells)
