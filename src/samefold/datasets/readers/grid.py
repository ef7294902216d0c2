"""Finding the table among the rows of a text file or a sheet: titles, header, body."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np

from samefold.datasets.readers.columns import Text
from samefold.datasets.readers.labels import LABEL_NAMES
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.numbers import is_blank, looks_numeric
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table
from samefold.errors import InputError

SAMPLED_ROWS, SAMPLED_COLUMNS = 300, 100
TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|合计|总计|平均值?):?", re.IGNORECASE)


class Row(NamedTuple):
    """A row that is not blank, numbered as the user's editor shows it."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def find_table(rows: list[Row], unit: str, options: ReadOptions) -> Table:
    if not rows:
        raise InputError("the file is empty")
    width = _usual_width(rows)
    start = _count_titles(rows, width)
    notes = [f"Skipped {unit} {r.number}, {quoted(' '.join(r.filled))}." for r in rows[:start]]
    rows = rows[start:]
    while len(rows) > 2 and (_is_footnote(rows[-1], rows[-2]) or _is_total(rows)):
        notes.append(f"Skipped {unit} {rows[-1].number}, {quoted(rows.pop().filled[0])}.")
    if _lacks_name_for_row_names(rows, width):
        rows[0].cells.insert(0, "")
    _require_width(rows, width, unit)

    cells = np.array([row.cells[:width] for row in rows], dtype=object)
    places = np.array([row.number for row in rows])
    used = [position for position in range(width) if any(cells[:, position])]
    if not options.like or is_transposed(options):
        cells = cells[:, used[0] : used[-1] + 1]  # margins of a sheet
    if is_transposed(options):
        cells, places, unit = cells.T, np.arange(used[0], used[-1] + 1) + 1, "column"
        notes.append("The samples lie in columns (`samples_in`).")
    header = _has_header(cells, options) if options.header is None else options.header
    if not header:
        notes.append("There is no header, so columns are counted from 0 (`header`).")
        return Table(None, [Text.of(column) for column in cells.T], places, unit, notes)

    notes.append(f"The header is {unit} {places[0]} (`header`).")
    body = (cells != cells[0]).any(axis=1)  # joined files repeat their header
    if not body.any():
        raise InputError("there is a header, but there are no rows under it")
    if len(cells) > 2 and _are_names_over_numbers(cells[body][0], cells[-1], options):
        raise InputError(
            f"{unit}s {places[0]} and {places[body][0]} both look like headers. "
            f"Remove one, pass over a title with `skip_rows: {places[0]}`, "
            "or set `samples_in: columns` if each column is a sample"
        )
    names = [name.removeprefix("# ") for name in cells[0]]
    return Table(names, [Text.of(column) for column in cells[body].T], places[body], unit, notes)


def is_transposed(options: ReadOptions) -> bool:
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
            is_sample = any(map(looks_numeric, filled[:SAMPLED_COLUMNS] + filled[-1:]))
            return certain if is_sample else position
        if looks_numeric(filled[0]):
            break
        if certain == position and (len(filled) == 1 or filled[0].startswith(("#", "%"))):
            certain += 1
    return min(certain, len(rows) - 1)


def _is_footnote(row: Row, above: Row) -> bool:
    """A lone sentence under the table. A row that was cut short is not one."""
    lone = len(row.cells) > 0 and row.filled == row.cells[:1] and len(above.cells) > 1
    text = row.cells[0]
    return lone and (text[0] in "#`" or (looks_numeric(above.cells[0]) and text[0].isalpha()))


def _is_total(rows: list[Row]) -> bool:
    word = rows[-1].filled[0]
    return bool(TOTAL.fullmatch(word)) and not any(word in row.cells for row in rows[:-1])


def _lacks_name_for_row_names(rows: list[Row], width: int) -> bool:
    """As in the tables that R writes."""
    top, body = rows[0].cells, rows[1:]
    short = len(top) == width - 1 and not any(map(looks_numeric, top))
    return short and len({row.cells[0] for row in body}) == len(body)


def _are_names_over_numbers(row: np.ndarray, later: np.ndarray, options: ReadOptions) -> bool:
    pairs = islice(zip(row, later, strict=True), SAMPLED_COLUMNS)
    above, marks = [cell for cell, below in pairs if looks_numeric(below)], options.missing_marks
    words = [cell for cell in above if not is_blank(cell) and cell not in marks]
    return len(words) > 1 and not any(map(looks_numeric, words)) and options.header is None


def _require_width(rows: list[Row], width: int, unit: str) -> None:
    for row in rows:
        if len(row.cells) < width or any(row.cells[width:]):
            cut = row is rows[-1] and len(row.cells) < width
            raise InputError(
                f"{unit} {row.number} has {len(row.cells)} cells where most have {width}. "
                + ("The file may be truncated, or this is no row" if cut else "Correct it")
                + (", or set `skip_rows` or `separator`" if row is rows[0] else "")
            )


def _has_header(cells: np.ndarray, options: ReadOptions) -> bool:
    top = cells[0].tolist()
    named = [options.label, options.groups, *options.drop]
    if options.like:
        named = list(options.like.columns[:SAMPLED_COLUMNS])
    if any(name in top for name in named if isinstance(name, str) and not name.isdigit()):
        return True
    if len(cells) == 1:
        return not options.like and not any(map(looks_numeric, top))

    over_numbers, over_text = [], {}
    last, body = len(top) - 1, cells[(cells != cells[0]).any(axis=1)]
    for position in sorted({*range(min(last, SAMPLED_COLUMNS)), last}):
        below = [cell for cell in body[:SAMPLED_ROWS, position] if not is_blank(cell)]
        if is_blank(top[position]) or top[position] in options.missing_marks or not below:
            continue
        recurs = top[position] in body[:, position]
        if sum(map(looks_numeric, below)) > len(below) / 2 and (
            looks_numeric(top[position]) or not recurs
        ):
            over_numbers.append(top[position])
        elif recurs or len(set(below)) < len(below):
            over_text[top[position]] = recurs
    unique = [name for name, recurs in over_text.items() if not recurs]

    numbers = [cell for cell in over_numbers if looks_numeric(cell)]
    words = [cell for cell in over_numbers if not looks_numeric(cell)]
    heads_several = any(top.count(name) > 2 for name in unique)
    if heads_several or LABEL_NAMES & {name.lower() for name in unique + words}:
        return True
    if words:  # a few among numbers may be slips in a sample
        if unique or len(words) >= len(numbers) or _ascend(numbers):
            return True
    elif options.like:
        return tuple(top[: len(options.like.columns)]) == options.like.columns
    elif len(top) > 2 and top in (list(map(str, range(last + 1))), ["", *map(str, range(last))]):
        return True  # as pandas names columns
    elif len(unique) <= len(over_text) / 2 or (numbers and not _ascend(numbers)):
        return False
    elif not numbers and len(unique) == len(over_text):
        return True
    raise InputError(
        f"the first row ({listed(top)}) may be a header or a sample. "
        "Say which with `header: true` or `header: false`"
    )


def _ascend(cells: list[str]) -> bool:
    """As wavelengths or years in a header do."""
    ordered = sorted(set(cells), key=lambda cell: (len(cell), cell))
    return len(cells) > 2 and cells in (ordered, ordered[::-1])
