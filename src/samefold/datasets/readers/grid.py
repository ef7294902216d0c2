"""Finding the table among the rows of a text file or a sheet: titles, header, body, footnotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from samefold.datasets.readers.cells import Types, as_csv, expect_types, read_lines, read_rows
from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.decoding import Content, as_string, pieces
from samefold.datasets.readers.header import are_units, has_header, words_over_numbers
from samefold.datasets.readers.messages import parsing, quoted
from samefold.datasets.readers.numbers import NUMBER, looks_numeric
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table
from samefold.errors import InputError

SAMPLED_CELLS, LEAST_SAMPLED_ROWS = 20_000, 8
TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|合计|总计|平均值?):?", re.IGNORECASE)
BLANK_LINE = re.compile(rb'\n(?!\Z)[,;|"\t\r ]*(?=\n|\Z)')

Body = tuple[list[Column], np.ndarray]  # the columns, and the rows' numbers


class Row(NamedTuple):
    number: int  # as the user's editor shows it
    start: int  # in bytes
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Grid(NamedTuple):
    content: Content  # delimited text in UTF-8
    separator: str
    unit: str  # what the user calls a row: "line", "row" or "column"

    def rows(self, number: int = 1, start: int = 0) -> Iterator[Row]:
        """The rows that are not blank, one by one, to tell the layout and to name faults."""
        lines, passed = tee(pieces(self.content, start))
        reader = csv.reader(
            map(as_string, lines), delimiter=self.separator, skipinitialspace=True, strict=True
        )
        n_read = 0
        try:
            for cells in reader:
                if any(stripped := list(map(str.strip, cells))):
                    yield Row(number, start, stripped)
                n_lines, n_read = reader.line_num - n_read, reader.line_num
                number += n_lines if self.unit == "line" else 1
                start += sum(map(len, islice(passed, n_lines)))
        except csv.Error as error:
            problem = f"has a stray or unclosed quote ({error})"
            raise InputError(f"{self.unit} {number} {problem}") from None


def find_table(grid: Grid, options: ReadOptions) -> Table:
    """The first rows show the layout, in which all rows are then read."""
    unit, rows = grid.unit, _first_rows(grid)
    width = _usual_width(rows)
    start = _count_titles(rows, width)
    notes = [f"Skipped {unit} {r.number}, {quoted(' '.join(r.filled))}." for r in rows[:start]]
    grid, closing = _cut_closing_rows(grid, rows[start:])
    notes += [f"Skipped {quoted(text)} under the table." for text in closing]
    rows = [row for row in rows[start:] if row.start < len(grid.content)]
    if _lacks_name_for_row_names(rows, width):
        rows[0].cells.insert(0, "")
    if _is_transposed(options):
        rows[1:] = list(grid.rows(rows[0].number, rows[0].start))[1:]
        turned = as_csv(zip(*_evened(rows, width, unit), strict=True))
        table = find_table(Grid(turned, ",", "column"), replace(options, samples_in=None))
        table.notes[:0] = [*notes, "The samples lie in columns (`samples_in`)."]
        return table

    cells = np.array(_evened(rows, width, unit), object)
    top, names, body = cells[0].tolist(), None, np.arange(len(rows))
    if has_header(cells, options):
        notes.append(f"The header is {unit} {rows[0].number} (`header`).")
        names = [name.removeprefix("# ") for name in top]
        body = np.flatnonzero((cells != cells[0]).any(axis=1))  # joined files repeat their header
        if len(body) > 1 and are_units(top, cells[body], options):
            notes.append(f"Skipped {unit} {rows[body[0]].number}, which gives units.")
            body = body[1:]
        elif not len(body):
            raise InputError("there is a header, but there are no rows under it")
        elif words_over_numbers(cells[body], options) > 1 and options.header is None:
            raise InputError(
                f"{unit}s {rows[0].number} and {rows[body[0]].number} both look like headers. "
                "Remove one, such as a row of units, pass over a title with "
                f"`skip_rows: {rows[0].number}`, or set `samples_in: columns` if each column is "
                "a sample"
            )
    else:
        notes.append("There is no header, so columns are counted from 0 (`header`).")

    sample = Table(names, [Text.of(column) for column in cells[body].T], body, unit)
    types = expect_types(sample, options)
    columns, places = _read_body(grid, rows[body[0]], types)
    if names:
        columns, places = _without(_rows_equal_to(top, columns), columns, places)
    while not options.like and not top[0] and _is_empty(columns[0]):  # the margin of a sheet
        top, names, columns = top[1:], names and names[1:], columns[1:]
    vectors = [column for column in columns if isinstance(column, np.ndarray)]
    decimal = types.decimal if vectors and types.shows_decimal else None
    return Table(names, columns, places, unit, notes, decimal, vectors[0].base if vectors else None)


def _first_rows(grid: Grid) -> list[Row]:
    rows, size = [], 0
    for row in grid.rows():
        rows.append(row)
        size += len(row.cells)
        if size > SAMPLED_CELLS and len(rows) >= LEAST_SAMPLED_ROWS:
            break
    if not rows:
        raise InputError("the file is empty")
    return rows


def _read_body(grid: Grid, first: Row, types: Types) -> Body:
    """Lines that PyArrow cannot take are evened for it."""
    content, width = grid.content, len(types.is_numeric)
    padded = types._replace(is_numeric=types.is_numeric + [False] * (len(first.cells) - width))
    # PyArrow does not see a quote that follows spaces.
    has_quotes = content.find(b'"', first.start) >= 0
    if not (has_quotes and grid.separator != " " and content.find(b' "') >= 0):
        with suppress(ValueError):
            columns = read_lines(content, first.start, grid.separator, padded)
            blank = _rows_equal_to([""] * len(columns), columns)
            # Among numbers, a row of NA cannot be told from a blank one.
            are_blank = not blank or len(blank) == len(BLANK_LINE.findall(content, first.start))
            if are_blank and all(map(_is_empty, columns[width:])):
                return _without(blank, columns[:width], first.number + np.arange(len(columns[0])))
    rows = list(grid.rows(first.number, first.start))
    return read_rows(_evened(rows, width, grid.unit), types), np.array([r.number for r in rows])


def _without(rows: list[int], columns: list[Column], places: np.ndarray) -> Body:
    if not rows:
        return columns, places
    kept = np.delete(np.arange(len(places)), rows)
    return [column[kept] for column in columns], places[kept]


def _is_empty(column: Column) -> bool:
    return isinstance(column, Text) and not any(column.levels)


def _rows_equal_to(cells: list[str], columns: list[Column]) -> list[int]:
    is_equal = np.ones(len(columns[0]), bool)
    for cell, column in zip(cells, columns, strict=True):
        if isinstance(column, Text):
            is_equal &= (column.levels == cell)[column.codes]
        elif cell:
            is_equal &= column == float(cell if NUMBER.fullmatch(cell) else "nan")
        else:
            is_equal &= np.isnan(column)
        if not is_equal.any():
            break
    return np.flatnonzero(is_equal).tolist()


def _is_transposed(options: ReadOptions) -> bool:
    """A `samples_in` that a model was trained with, on matrices, is not meant for a table."""
    trained = options.like.reading if options.like else {}
    inherited = "samples_in" in trained and trained.get("settings", {}).get("samples_in")
    return options.samples_in == "columns" and inherited != "columns"


def _usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, without a separator that merely ends every row."""
    lengths = Counter(len(row.cells) for row in rows)
    width = max(lengths, key=lambda length: (length > 1, lengths[length]))
    usual = [row.cells for row in rows if len(row.cells) == width]
    while not any(cells[width - 1] for cells in usual):
        width -= 1
    return width


def _count_titles(rows: list[Row], width: int) -> int:
    """A title is a lone text or a comment. Other odd rows are titles only above a header,
    since they may be a header that does not fit the rows."""
    certain = 0
    for position, row in enumerate(rows):
        filled = row.filled
        fits = len(row.cells) >= width and not any(row.cells[width:])
        if fits and (row.cells[width - 1] or 2 * len(filled) > width):
            is_sample = any(map(looks_numeric, filled))
            return certain if is_sample else position
        if looks_numeric(filled[0]):
            break
        if certain == position and (len(filled) == 1 or filled[0].startswith(("#", "%"))):
            certain += 1
    return min(certain, len(rows) - 1)


def _cut_closing_rows(grid: Grid, rows: list[Row]) -> tuple[Grid, list[str]]:
    """Take off footnotes, which are lone sentences, and totals. A row cut short is neither."""
    content, usual, closing = grid.content, rows[len(rows) // 2].cells, []
    end = len(content)
    while len(rows) > 2 and (start := content.rfind(b"\n", 0, end - 1) + 1) > rows[1].start:
        line = as_string(content[start:end])
        with parsing("the last line"):
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=grid.separator))]
        if filled := [cell for cell in cells if cell]:
            text = filled[0]
            is_lone = filled == cells[:1] and len(usual) > 1 and line.count('"') % 2 == 0
            is_remark = text[0] in "#`" or (looks_numeric(usual[0]) and text[0].isalpha())
            is_total = TOTAL.fullmatch(text) and text.encode() not in content[rows[1].start : start]
            if not (is_lone and is_remark) and not is_total:
                break
            closing.append(text)
        end = start
    return grid._replace(content=content[:end]) if closing else grid, closing


def _lacks_name_for_row_names(rows: list[Row], width: int) -> bool:
    """As in the tables that R writes."""
    top, body = rows[0].cells, rows[1:]
    short = len(top) == width - 1 and not any(map(looks_numeric, top))
    return short and len({row.cells[0] for row in body}) == len(body)


def _evened(rows: list[Row], width: int, unit: str) -> list[list[str]]:
    """Each row's cells, without separators that merely end it."""
    for row in rows:
        if len(row.cells) < width or any(row.cells[width:]):
            cut = row is rows[-1] and len(row.cells) < width
            raise InputError(
                f"{unit} {row.number} has {len(row.cells)} cells where most have {width}. "
                + ("The file may be truncated, or this is no row" if cut else "Correct it")
                + (", or set `skip_rows` or `separator`" if row is rows[0] else "")
            )
    return [row.cells[:width] for row in rows]
