"""The cells of a large text table, read by PyArrow in the layout that its first rows show."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import accumulate, zip_longest

import numpy as np
import pyarrow as pa
from pyarrow import csv

from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.decoding import TextFile
from samefold.datasets.readers.grid import TOTAL
from samefold.datasets.readers.labels import LABEL_NAMES, MANY_CLASSES, WEAKER_NAMES
from samefold.datasets.readers.numbers import BLANKS_AMONG_NUMBERS, as_text
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table, decimal_of, find_column
from samefold.limits import require_memory

BLANKS = {s for b in BLANKS_AMONG_NUMBERS | {"NaN"} for s in (b, b.upper(), b.capitalize())}
# A float loses nothing of such a cell: it has no leading zeros, and is no long key.
PLAIN = r"[-+]?(0|[1-9]\d{0,14}|(?=[%s]\d))([%s]\d*)?([eE][-+]?\d+)?"
STRAY_QUOTE = re.compile(r'[\n\r\0]|\t +"')  # in cells joined by tabs
TEXT = pa.dictionary(pa.int32(), pa.string())


def read_in_bulk(
    file: TextFile, separator: str, sample: Table, width: int, options: ReadOptions
) -> Table:
    """Raise ValueError unless every later line is a row like those of the sample."""
    if width < len(sample.columns):
        raise ValueError("the sample ends in a footnote")
    require_memory(3 * file.path.stat().st_size, "reading it")
    decimal = options.decimal or decimal_of(sample.columns, None)
    mark = "," if decimal == "comma" else "."
    types = _types(sample, mark, options)
    names = [str(position) for position in range(width)]
    layout = csv.ReadOptions(
        skip_rows=sample.places[0] - 1,
        column_names=names,
        block_size=min(max(2**20, 1000 * width), 2**30),
        encoding="utf8" if file.encoding == "ascii" else file.encoding,
    )
    syntax = csv.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    # Separators that merely end the lines make columns that must stay empty.
    cells = csv.ConvertOptions(
        column_types=dict(zip_longest(names, types, fillvalue=pa.null())), decimal_point=mark
    )

    def read(blanks: set[str]) -> list[Column]:
        cells.null_values = list(blanks)
        return _collect(csv.read_csv(pa.OSFile(str(file.path)), layout, syntax, cells), types)

    blanks = BLANKS | {m for m in options.missing_marks if not m[-1:].isdigit()}
    sampled = set().union(*(column.levels for column in sample.columns))
    try:
        columns = read(blanks & {"", *sampled})  # each mark costs time and memory in each column
    except pa.ArrowInvalid:
        columns = read(blanks)
    pa.default_memory_pool().release_unused()
    if isinstance(first := columns[0], Text):
        repeats_header = sample.header and sample.header[0] in first.levels
        if repeats_header or TOTAL.fullmatch(first.levels[first.codes[-1]]):
            raise ValueError("a row may be a header or a total")
    is_filled = _filled_rows(columns)
    if not is_filled.all():
        columns = [
            Text.of(c.levels[c.codes[is_filled]]) if isinstance(c, Text) else c[is_filled]
            for c in columns
        ]
    shows_mark = mark in "".join(sampled)
    places = sample.places[0] + np.flatnonzero(is_filled)
    return replace(sample, columns=columns, places=places, decimal=decimal if shows_mark else None)


def _types(sample: Table, mark: str, options: ReadOptions) -> list[pa.DataType]:
    """A column is read as numbers unless its spelling may matter, as a label's does."""
    columns, plain = sample.by_name(), re.compile(PLAIN % (mark, mark))
    names = list(columns)
    keys = [0, -1, options.label, options.groups, *options.categorical]
    spelt = {find_column(key, names, "label") for key in keys if key is not None}
    if like := options.like:
        spelt |= {like.label_name, *(like.columns[position] for position in like.categories)}
    types = []
    for name, text in columns.items():
        filled = [level for level in text.levels if level not in BLANKS]
        may_be_classes = (
            name in spelt or name.lower() in LABEL_NAMES or name.lower() in WEAKER_NAMES
        )
        is_text = may_be_classes and len(filled) <= max(MANY_CLASSES, len(text.codes) / 2)
        types.append(
            TEXT if is_text or not filled or not all(map(plain.fullmatch, filled)) else pa.float64()
        )
    return types


def _collect(table: pa.Table, types: list[pa.DataType]) -> list[Column]:
    """Tensors and DLPack spare PyArrow the slow import of pandas, which `to_numpy` makes."""
    numeric = [position for position, kind in enumerate(types) if kind is not TEXT]
    numbers = np.empty((len(numeric), len(table)))
    batches = table.select(numeric).to_batches() if numeric else []

    def copy(batch: pa.RecordBatch, start: int) -> None:
        tensor = batch.to_tensor(null_to_nan=True, row_major=False)
        numbers[:, start : start + len(batch)] = np.asarray(tensor).T

    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        list(threads.map(copy, batches, accumulate(map(len, batches), initial=0)))
    columns: dict[int, Column] = dict(zip(numeric, numbers, strict=True))
    for position in set(range(len(types))) - set(numeric):
        joined = table.column(position).combine_chunks()
        levels = joined.dictionary.to_pylist()
        if STRAY_QUOTE.search("\t".join(["", *levels])):
            raise ValueError("a quote may be stray")
        tidy = Text.of(as_text(np.array(levels, object)))
        rows: np.ndarray = np.from_dlpack(joined.indices)
        columns[position] = Text(tidy.levels, tidy.codes[rows])
    return [columns[position] for position in range(len(types))]


def _filled_rows(columns: list[Column]) -> np.ndarray:
    """Raise ValueError at a row with nothing but its first cell, which may be a footnote."""
    is_filled = np.zeros(1, bool)
    for column in reversed(columns):
        has_cell = (
            (column.levels != "")[column.codes] if isinstance(column, Text) else ~np.isnan(column)
        )
        if column is columns[0] and (has_cell & ~is_filled).any():
            raise ValueError("a row may be a footnote")
        is_filled = is_filled | has_cell
        if is_filled.all():
            break
    return is_filled
