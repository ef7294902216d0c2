"""The cells of a large text table, read by PyArrow in the layout that its first rows show."""

import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa
from pyarrow import csv

from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.decoding import TextFile
from samefold.datasets.readers.labels import LABEL_NAMES, WEAKER_NAMES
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
    batches = csv.open_csv(
        pa.OSFile(str(file.path)),
        csv.ReadOptions(
            skip_rows=sample.places[0] - 1,
            column_names=names,
            use_threads=False,
            block_size=min(max(2**20, 1000 * width), 2**30),
            encoding="utf8" if file.encoding == "ascii" else file.encoding,
        ),
        csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        csv.ConvertOptions(
            # Separators that merely end the lines make columns that must stay empty.
            column_types=dict(zip_longest(names, types, fillvalue=pa.null())),
            null_values=[*BLANKS, *(m for m in options.missing_marks if not m[-1:].isdigit())],
            decimal_point=mark,
        ),
    )
    columns = _collect(batches, types)
    if sample.header and isinstance(columns[0], Text) and sample.header[0] in columns[0].levels:
        raise ValueError("the header may be repeated")
    is_filled = _filled_rows(columns)
    if not is_filled.all():
        columns = [
            Text.of(c.levels[c.codes[is_filled]]) if isinstance(c, Text) else c[is_filled]
            for c in columns
        ]
    shows_mark = any(mark in "".join(column.levels) for column in sample.columns)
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
        is_text = may_be_classes and len(filled) <= len(text.codes) / 2
        types.append(
            TEXT if is_text or not filled or not all(map(plain.fullmatch, filled)) else pa.float64()
        )
    return types


def _collect(batches: csv.CSVStreamingReader, types: list[pa.DataType]) -> list[Column]:
    """Tensors and DLPack spare PyArrow the slow import of pandas, which `to_numpy` makes."""
    numeric = [position for position, kind in enumerate(types) if kind is not TEXT]
    textual = [position for position, kind in enumerate(types) if kind is TEXT]
    blocks, texts = [], []
    for batch in batches:
        texts.append(batch.select(textual))
        if numeric:
            tensor = batch.select(numeric).to_tensor(null_to_nan=True, row_major=False)
            blocks.append(np.asarray(tensor).T)
    columns = dict(zip(numeric, np.hstack(blocks) if blocks else [], strict=True))
    for position, cells in zip(textual, pa.Table.from_batches(texts).columns, strict=True):
        joined = cells.combine_chunks()
        levels = joined.dictionary.to_pylist()
        if STRAY_QUOTE.search("\t".join(["", *levels])):
            raise ValueError("a quote may be stray")
        tidy = Text.of(as_text(np.array(levels, object)))
        rows: np.ndarray = np.from_dlpack(joined.indices)
        columns[position] = Text(tidy.levels, tidy.codes[rows])
    del blocks, texts
    pa.default_memory_pool().release_unused()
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
