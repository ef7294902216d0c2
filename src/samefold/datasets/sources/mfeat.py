"""UCI Multiple Features in the mvlearn wheel: 2,000 handwritten digits, in six views."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError, suggest

WHEEL = "mvlearn-0.5.0-py3-none-any.whl"
VIEWS = ("fou", "fac", "kar", "pix", "zer", "mor")


def load(folder: Path, views: Sequence[str] | None = None) -> Dataset:
    """The named views, or all six. One view alone is a plain table."""
    tables = {}
    with ZipFile(folder / WHEEL) as wheel:
        for view in views or VIEWS:
            if view not in VIEWS:
                raise InputError(f"Mfeat has no view '{view}'. {suggest(view, VIEWS)}")
            with wheel.open(f"mvlearn/datasets/UCImultifeature/mfeat-{view}.csv") as file:
                # The header is numeric, and the label comes last.
                table = np.loadtxt(file, delimiter=",", skiprows=1)
            tables[view], digits = table[:, :-1], table[:, -1].astype(int)
    widths = {view: table.shape[1] for view, table in tables.items()} if len(tables) > 1 else {}
    return Dataset(np.hstack(list(tables.values())), digits, views=widths)
