"""Columns that name or number the rows. In a file sorted by class they give the answer away."""

import re

import numpy as np

ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|idx|index|no\.?|nr\.?|#|row|rownames?|unnamed: 0|序号|编号)|.*[a-z]I[Dd]"
)
NEARLY_ALL = 0.9
ENOUGH_ROWS = 10  # among fewer, a measurement may count up by chance


def numbers_rows(values: np.ndarray, name: str = "", is_first: bool = False) -> bool:
    """Whether a numeric column only counts the rows: in any order, or with gaps if it leads."""
    if len(values) < 3 or not np.isfinite(values).all() or (values % 1 != 0).any():
        return False
    distinct = len(np.unique(values))
    if ID_NAME.fullmatch(name):
        return distinct >= NEARLY_ALL * len(values)
    if distinct < len(values):
        return False
    steps = np.diff(values)
    in_order = is_first and ((steps > 0).all() or (steps < 0).all())
    return len(values) >= ENOUGH_ROWS and bool(in_order or np.ptp(values) == len(values) - 1)


def names_rows(cells: np.ndarray) -> bool:
    """Whether a text column has a different value in nearly every row."""
    return len(cells) >= ENOUGH_ROWS and len(set(cells)) >= NEARLY_ALL * len(cells)
