"""Tables that arrive as data frames: Parquet files and MATLAB's tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from samefold.datasets.readers.columns import Column, Text, column_of
from samefold.datasets.readers.messages import parsing, quoted
from samefold.datasets.readers.numbers import as_text
from samefold.datasets.readers.variables import Variables
from samefold.errors import InputError


def load(path: Path) -> Variables:
    with parsing("this Parquet file"):
        frame = pd.read_parquet(path)
        return {"table": columns_of(frame.reset_index(drop=not any(frame.index.names)))}


def columns_of(frame: pd.DataFrame) -> dict[str, Column]:
    """A column of vectors becomes a column for each of their entries."""
    columns: dict[str, Column] = {}
    for name, series in frame.items():
        if series.dtype.kind in "iuf":
            columns[str(name)] = column_of(series.to_numpy())
            continue
        cells = series.astype(object).where(series.notna(), "").to_numpy()
        sizes = {cell.size for cell in cells if isinstance(cell, np.ndarray)} - {0}
        if len(sizes) > 1:
            raise InputError(f"the vectors in column {quoted(name)} differ in length")
        if not sizes:
            columns[str(name)] = Text.of(as_text(cells), nominal=series.dtype.name == "category")
            continue
        entries = np.full((len(cells), sizes.pop()), "", object)
        for row, cell in enumerate(cells):
            entries[row] = np.ravel(cell) if np.size(cell) else ""
        for number, entry in enumerate(entries.T, 1):
            part = f"{name}_{number}" if entries.shape[1] > 1 else str(name)
            columns[part] = Text.of(as_text(entry))
    return columns
