"""Small tables of named columns that other programs wrote, as CSV or MAT."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samefold.errors import InputError

LARGEST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Columns:
    path: Path
    cells: dict[str, np.ndarray]  # as text
    places: np.ndarray  # each entry's number in the file
    unit: str  # what those numbers count

    def __len__(self) -> int:
        return len(self.places)

    def error(self, problem: str, entry: int | None = None) -> InputError:
        place = "" if entry is None else f", {self.unit} {self.places[entry]}"
        return InputError(f"{self.path.name}{place}: {problem}")

    def texts(self, name: str) -> np.ndarray:
        if name not in self.cells:
            raise self.error(f"there is no column '{name}', only {', '.join(self.cells)}")
        return self.cells[name]

    def numbers(self, name: str) -> np.ndarray:
        numbers = np.empty(len(self))
        for entry, text in enumerate(self.texts(name).tolist()):
            try:
                numbers[entry] = float(text)
            except ValueError:
                raise self.error(f"'{text}' in column '{name}' is no number", entry) from None
        return numbers

    def whole_numbers(self, name: str) -> np.ndarray:
        numbers = self.numbers(name)
        is_fine = (numbers >= 0) & (numbers <= LARGEST_NUMBER) & (numbers == numbers.round())
        if not is_fine.all():
            entry = int(is_fine.argmin())
            problem = f"'{self.cells[name][entry]}' in column '{name}' is no whole number from 0 up"
            raise self.error(problem, entry)
        return numbers.astype(int)

    def where(self, name: str, value: str) -> "Columns":
        chosen = self.texts(name) == value
        if not chosen.any():
            raise self.error(f"nothing has '{value}' as its {name}")
        cells = {key: column[chosen] for key, column in self.cells.items()}
        return Columns(self.path, cells, self.places[chosen], self.unit)


def read_columns(path: Path) -> Columns:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if not path.stat().st_size:
        raise InputError(f"{path.name} is empty")
    columns = _read_mat(path) if path.suffix.lower() == ".mat" else _read_csv(path)
    if not len(columns):
        raise columns.error("it holds no entries")
    return columns


def _read_csv(path: Path) -> Columns:
    from samefold.datasets.readers.decoding import TextFile  # slow to import

    try:
        lines = TextFile(path, None).text().split("\n")
        reader = csv.reader(lines, delimiter=max(",;\t", key=lines[0].count), skipinitialspace=True)
        rows = {n: [cell.strip() for cell in row] for n, row in enumerate(reader, 1) if any(row)}
    except (csv.Error, InputError) as error:
        raise InputError(f"{path.name}: {error}") from None
    header = rows.pop(min(rows)) if rows else []
    for number, row in rows.items():
        if len(row) != len(header):
            problem = f"{len(row)} cells, under {len(header)} column names"
            raise InputError(f"{path.name}, line {number}: {problem}")
    table = np.array(list(rows.values()), str).reshape(len(rows), len(header))
    return Columns(path, dict(zip(header, table.T, strict=True)), np.array(list(rows)), "line")


def _read_mat(path: Path) -> Columns:
    """The columns are variables, the fields of a struct, or those of a table."""
    from samefold.datasets.readers.columns import Text, cells_of  # slow to import
    from samefold.datasets.readers.mat import load
    from samefold.datasets.readers.numbers import as_text

    try:
        variables = load(path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    vectors = {}
    for name, value in variables.items():
        for key, column in value.items() if isinstance(value, dict) else [(name, value)]:
            if isinstance(column, Text):
                column = cells_of(column)
            if isinstance(column, np.ndarray) and column.size == max(column.shape, default=1):
                vectors[key.rpartition(".")[2]] = as_text(column.ravel()).astype(str)
    length = len(vectors["row"]) if "row" in vectors else max(map(len, vectors.values()), default=0)
    cells = {name: vector for name, vector in vectors.items() if len(vector) == length}
    return Columns(path, cells, np.arange(1, length + 1), "entry")
