"""What a function listed under a study's `figures:` yields. The report's own are the same."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:  # tables are written without matplotlib, which is slow to import
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Plot:
    name: str  # of its files
    figure: "Figure"
    caption: str
    numbers: pd.DataFrame | None = None  # saved beside it as CSV


@dataclass(frozen=True)
class Table:
    name: str
    cells: pd.DataFrame  # text or numbers; the index is not shown
    caption: str
    bold: frozenset[tuple[int, int]] = field(default_factory=frozenset)  # (row, column)
    note: str = ""  # stands under the table
    numbers: pd.DataFrame | None = None  # what the CSV file holds, if not the cells
    footer: int = 0  # how many of the last rows sum up the others
