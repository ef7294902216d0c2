"""The one type in which data travels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np

from samefold.errors import InputError, suggest
from samefold.features.widths import check_widths

Matrix = Any  # a NumPy array or a SciPy CSR array


@dataclass(frozen=True)
class Dataset:
    """Samples in rows. Views stand side by side in `X`; images are flattened row by row."""

    X: Matrix  # NaN marks a missing value; complex for raw radar echoes
    y: np.ndarray  # labels, as text
    views: dict[str, int] = field(default_factory=dict)  # name: width; empty for one view
    columns: tuple[str, ...] = ()  # empty where columns have no names
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)  # X holds positions
    image_shape: tuple[int, ...] | None = None  # (h, w) or (h, w, 3), with pixels in [0, 1]
    column_major: bool = False  # rows may be square images, flattened as MATLAB does it
    groups: np.ndarray | None = None  # as text; as numbers once copies of rows have joined them
    extras: dict[str, np.ndarray] = field(default_factory=dict)  # text columns, such as a split's
    label_name: str = ""
    notes: tuple[str, ...] = ()  # how the file was read, and what was left out
    reading: dict[str, Any] = field(default_factory=dict)  # to read a new file the same way
    is_test: np.ndarray | None = None  # a mask of the rows that were given as the test set
    order: np.ndarray | None = None  # each row's time as a rank; rows of one moment share it
    unordered: bool = False  # the user said that the rows' order means nothing
    vouched: tuple[int, ...] = ()  # positions of the columns that the user named as features

    def __post_init__(self) -> None:
        object.__setattr__(self, "y", np.asarray(self.y).astype(str, copy=False))
        if self.X.ndim != 2 or self.X.shape[0] != len(self.y):
            raise InputError(f"features of shape {self.X.shape} do not match {len(self.y)} labels")
        if self.views:
            check_widths(self.views, self.X.shape[1])

    @property
    def widths(self) -> list[int]:
        return list(self.views.values()) or [self.X.shape[1]]

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    @property
    def classes(self) -> list[str]:
        return list(self.class_counts)

    @cached_property
    def class_counts(self) -> dict[str, int]:
        # Comparing all rows with a common label is far quicker than counting them one by one.
        common = Counter(self.y[:: 1 + len(self.y) // 1000].tolist()).most_common(10)
        counts, is_left = Counter[str](), np.ones(len(self.y), bool)
        for label, _ in common:
            has_label = self.y == label
            counts[label] = int(np.count_nonzero(has_label))
            is_left &= ~has_label
        counts.update(self.y[is_left].tolist())
        return {label: counts[label] for label in sort_labels(counts)}

    @property
    def n_missing(self) -> int:
        return int(np.isnan(self.X.data if self.is_sparse else self.X).sum())

    @property
    def default_scale(self) -> str:
        return "none" if self.image_shape else "views" if len(self.views) > 1 else "standard"

    def class_codes(self) -> np.ndarray:
        """Each row's position in `classes`."""
        position = {label: code for code, label in enumerate(self.classes)}
        return np.array([position[label] for label in self.y.tolist()], dtype=np.intp)

    def take(self, rows: np.ndarray) -> "Dataset":
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            extras={name: values[rows] for name, values in self.extras.items()},
            groups=None if self.groups is None else self.groups[rows],
            is_test=None if self.is_test is None else self.is_test[rows],
            order=None if self.order is None else self.order[rows],
        )

    def noting(self, note: str) -> "Dataset":
        return replace(self, notes=(*self.notes, note))

    def select_views(self, chosen: Sequence[str | int]) -> "Dataset":
        """Keep the views with these names or positions; `all` keeps every one."""
        if list(chosen) == ["all"]:
            return self
        names = list(self.views)
        chosen = [names[v] if isinstance(v, int) and 0 <= v < len(names) else v for v in chosen]
        for view in chosen:
            if view not in names:
                raise InputError(f"there is no view '{view}'. {suggest(view, names)}")
        kept = np.flatnonzero(np.repeat([name in chosen for name in names], self.widths)).tolist()
        return replace(
            self,
            X=self.X[:, kept],
            views={name: width for name, width in self.views.items() if name in chosen},
            columns=tuple(self.columns[old] for old in kept) if self.columns else (),
            categories={
                new: self.categories[old] for new, old in enumerate(kept) if old in self.categories
            },
            vouched=tuple(new for new, old in enumerate(kept) if old in self.vouched),
        )

    def as_square_images(self) -> "Dataset":
        """Turn column-major rows of square width upright; other data is returned as it is."""
        n, width = self.X.shape
        side = isqrt(width)
        if self.image_shape or not self.column_major or self.is_sparse or side * side != width:
            return self
        upright = self.X.reshape(n, side, side).transpose(0, 2, 1).reshape(n, width)
        return replace(self, X=upright, image_shape=(side, side), column_major=False)

    def summary(self) -> dict[str, Any]:
        return {
            "n_samples": len(self.y),
            "n_features": self.widths,
            "views": list(self.views),
            "image_shape": self.image_shape and list(self.image_shape),
            "sparse": self.is_sparse,
            "categorical": len(self.categories),
            "missing": self.n_missing,
            "label": self.label_name,
            "class_counts": self.class_counts,
            "n_groups": 0 if self.groups is None else len(np.unique(self.groups)),
            "n_test": 0 if self.is_test is None else int(self.is_test.sum()),
            "n_times": 0 if self.order is None else len(np.unique(self.order)),
            "default_scale": self.default_scale,
            "notes": list(self.notes),
        }


def sort_labels(labels: Iterable[str]) -> list[str]:
    """The distinct labels: by value if all are numbers, else as text."""
    distinct = sorted(set(labels))
    try:
        return sorted(distinct, key=float)
    except ValueError:
        return distinct
