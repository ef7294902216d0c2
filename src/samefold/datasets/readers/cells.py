"""The cells of delimited text, which PyArrow turns into columns."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.decoding import BYTES_PER_CHARACTER, Content, pieces
from samefold.datasets.readers.labels import LABEL_NAMES, MANY_CLASSES, WEAKER_NAMES
from samefold.datasets.readers.messages import parsing
from samefold.datasets.readers.numbers import BLANKS_AMONG_NUMBERS, as_text
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table, decimal_of
from samefold.errors import InputError
from samefold.limits import machine_cores, require_memory

BLANKS = {s for b in BLANKS_AMONG_NUMBERS | {"NaN"} for s in (b, b.upper(), b.capitalize())}
# A float loses nothing of such a cell: it has no leading zeros, and is no long key.
PLAIN = r"[-+]?(0|[1-9]\d{0,14}|(?=[%s]\d))([%s]\d*)?([eE][-+]?\d+)?"
MARKS = {"point": ".", "comma": ","}
TEXT = pa.dictionary(pa.int32(), pa.string())
BLOCK_BYTES = 2**20  # parsed together, so that they stay in the cache


class Block(NamedTuple):
    text: memoryview
    rows: int


class Types(NamedTuple):
    """What the columns are expected to hold. Text is never wrong, but numbers are far quicker."""

    is_numeric: list[bool]
    blanks: set[str]  # the marks of a missing number that are known to occur
    decimal: str = "point"
    shows_decimal: bool = False  # whether the numbers that were seen have that mark


def expect_types(sample: Table, options: ReadOptions) -> Types:
    """A column of plain numbers is read as such unless its spelling matters, as a label's does."""
    columns, levels = sample.by_name(), set().union(*(c.levels for c in sample.columns))
    try:
        decimal = options.decimal or decimal_of(sample.columns, None)
    except InputError:  # the other rows may tell
        return Types([False] * len(columns), set())
    names, mark = list(columns), MARKS[decimal]
    keys = {options.label, options.groups, *options.categorical, *options.carried}
    spelt = {str(key) for key in keys}
    spelt |= {name for i, name in enumerate(names) if i in keys or i - len(names) in keys}
    if like := options.like:
        spelt |= {like.label_name, *(like.columns[position] for position in like.categories)}
    blanks = levels & (BLANKS | {m for m in options.missing_marks if not m[-1:].isdigit()})
    plain, ends = re.compile(PLAIN % (mark, mark)), names[:3] + names[-3:]
    is_numeric, shows_mark = [], False
    for name, text in columns.items():
        filled = [level for level in text.levels if level not in blanks]
        may_be_label = name in ends or name.lower() in LABEL_NAMES or name.lower() in WEAKER_NAMES
        is_spelt = name in spelt or len(filled) <= (MANY_CLASSES if may_be_label else 0)
        is_numeric.append(not is_spelt and all(map(plain.fullmatch, filled)))
        shows_mark = shows_mark or (is_numeric[-1] and mark in "".join(filled))
    return Types(is_numeric, blanks, decimal, shows_mark)


def as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue().encode()


def read_rows(rows: Sequence[Iterable[str]], types: Types) -> list[Column]:
    with parsing("this table"):
        return _read([Block(memoryview(as_csv(rows)), len(rows))], ",", types)


def read_lines(content: Content, start: int, separator: str, types: Types) -> list[Column]:
    """Raise ValueError unless each line from `start` is a row with a cell for each type."""
    texts = pieces(content, start, max(BLOCK_BYTES, 1000 * len(types.is_numeric)))
    blocks = [Block(text, 1 + _count_line_ends(text[:-1])) for text in texts]
    return _read(blocks, separator, types)


def _count_line_ends(text: memoryview) -> int:
    return int(np.count_nonzero(np.asarray(text) == ord("\n")))


def _read(blocks: list[Block], separator: str, types: Types) -> list[Column]:
    for blanks in (types.blanks, types.blanks | BLANKS):  # each mark costs time in each column
        with suppress(pa.ArrowInvalid):
            return _convert(blocks, separator, types._replace(blanks=blanks))
    require_memory(BYTES_PER_CHARACTER * sum(len(block.text) for block in blocks), "reading it")
    return _convert(blocks, separator, Types([False] * len(types.is_numeric), set()))


def _convert(blocks: list[Block], separator: str, types: Types) -> list[Column]:
    """Tensors and DLPack spare PyArrow the slow import of pandas, which `to_numpy` makes."""
    kinds = {str(i): pa.float64() if is_so else TEXT for i, is_so in enumerate(types.is_numeric)}
    numeric = [name for name, kind in kinds.items() if kind is not TEXT]
    textual = [name for name, kind in kinds.items() if kind is TEXT]
    layout = pyarrow.csv.ReadOptions(
        use_threads=len(blocks) == 1, block_size=2**30, column_names=list(kinds)
    )
    syntax = pyarrow.csv.ParseOptions(
        delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
    )
    conversion = pyarrow.csv.ConvertOptions(
        column_types=kinds, null_values=["", *types.blanks], decimal_point=MARKS[types.decimal]
    )
    *starts, length = accumulate((block.rows for block in blocks), initial=0)
    numbers = np.empty((length, len(numeric)))

    def read(block: Block, start: int) -> pa.Table:
        buffer = pa.allocate_buffer(len(block.text))  # PyArrow's threads may outlive Python's
        pa.FixedSizeBufferWriter(buffer).write(block.text)
        table = pyarrow.csv.read_csv(buffer, layout, syntax, conversion)
        if len(table) != block.rows:
            raise ValueError("a quote takes in further lines")
        if numeric:
            (batch,) = table.select(numeric).combine_chunks().to_batches()
            numbers[start : start + block.rows] = np.asarray(batch.to_tensor(null_to_nan=True))
        return table.select(textual)

    with ThreadPoolExecutor(machine_cores()) as threads:
        texts = pa.concat_tables(threads.map(read, blocks, starts))
    columns: dict[str, Column] = dict(zip(numeric, numbers.T, strict=True))
    for name in textual:
        joined = texts[name].combine_chunks()
        tidy = Text.of(as_text(np.array(joined.dictionary.to_pylist(), object)))
        rows: np.ndarray = np.from_dlpack(joined.indices)
        columns[name] = Text(tidy.levels, tidy.codes[rows])
    return [columns[name] for name in kinds]
