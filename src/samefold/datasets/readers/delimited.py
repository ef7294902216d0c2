"""CSV, TSV and tables aligned with spaces."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.grid import Row, find_table
from samefold.datasets.readers.numbers import looks_numeric
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import read_table
from samefold.errors import InputError

SEPARATORS = ("tab", ";", "|", ",", "，", "space")
SAMPLED_ROWS, SAMPLED_CELLS = 100, 50


def parse(text: str, options: ReadOptions) -> Dataset:
    lines = text.split("\n")
    separator = options.separator or _find_separator(lines, options.skip_rows)
    table = find_table(list(_split(lines, separator, options.skip_rows)), "line", options)
    table.notes.insert(0, f"Read as text, with '{separator}' between columns (`separator`).")
    dataset = read_table(table, options)
    if not options.like and _ends_within_a_label(lines[-1], dataset):
        raise InputError(
            f"line {len(lines)} ends in '{dataset.y[-1]}', so the file seems truncated. "
            "If that is a class, end the line"
        )
    return dataset


def _ends_within_a_label(last_line: str, dataset: Dataset) -> bool:
    *earlier, last = dataset.y.tolist() or [""]
    is_new = last_line.endswith(last) and last not in earlier
    return is_new and any(label.startswith(last) for label in earlier)


def _split(lines: list[str], separator: str, skip: int) -> Iterator[Row]:
    rest = islice(lines, skip, None)
    tidy = (line.replace("\t", " ").strip() for line in rest) if separator == "space" else rest
    delimiter = {"tab": "\t", "space": " "}.get(separator, separator)
    reader = csv.reader(
        (f"{line}\n" for line in tidy), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = skip + 1
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield Row(number, stripped)
            number = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number} has a stray or unclosed quote ({error})") from None


def _find_separator(lines: list[str], skip: int) -> str:
    """Of those that cut the lines evenly, the one that leaves the most cells as numbers."""
    evenness, numeric = {}, {}
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(_split(lines, separator, skip), SAMPLED_ROWS))
        if widths := Counter(len(row.cells) for row in rows if len(row.cells) > 1):
            cells = [cell for row in rows for cell in row.cells[:SAMPLED_CELLS]]
            evenness[separator] = max(widths.values())
            numeric[separator] = sum(map(looks_numeric, cells)) / len(cells)
    even = [s for s in evenness if evenness[s] >= 0.8 * max(evenness.values())]
    return max(even, key=lambda s: (round(numeric[s], 1), evenness[s]), default=",")
