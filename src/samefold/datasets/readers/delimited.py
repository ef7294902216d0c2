"""CSV, TSV and tables aligned with spaces."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.decoding import OPENING_BYTES, Content, pieces
from samefold.datasets.readers.grid import LEAST_SAMPLED_ROWS, Grid, Row, find_table
from samefold.datasets.readers.numbers import looks_numeric
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import read_table
from samefold.errors import InputError

SEPARATORS = ("\t", ";", "|", ",", "，", " ")
SPELT = {"tab": "\t", "space": " "}
SAMPLED_ROWS, SAMPLED_CELLS = 100, 50
# A cell between tabs that merely begins with a quote, as free text may.
STRAY_QUOTE = re.compile(rb'(?m)"(?<![^\t\n]")(?!([^"\t\n]|"")*"(\t|\r?$))[^\t\r\n]*')


def parse(content: Content, options: ReadOptions) -> Dataset:
    skip, given = options.skip_rows, options.separator or ""
    if skip:
        content = b"\n" * skip + content[sum(map(len, islice(pieces(content), skip))) :]
    separator = SPELT.get(given, given) or _find_separator(content)
    table = find_table(_as_grid(content, separator), options)
    name = {character: word for word, character in SPELT.items()}.get(separator, separator)
    table.notes.insert(0, f"Read as text, with '{name}' between columns (`separator`).")
    dataset = read_table(table, options)
    last, others = "".join(dataset.y[-1:]), dataset.y[:-1]
    is_cut = not options.like and content[-1000:].endswith(last.encode()) and last not in others
    if is_cut and any(label.startswith(last) for label in others.tolist()):
        raise InputError(
            f"{table.place(-1)} ends in '{last}', so the file seems truncated. "
            "If that is a class, end the line"
        )
    return dataset


def _as_grid(content: Content, separator: str) -> Grid:
    """Bring runs of spaces, and quotes that are never closed, into the form of CSV."""
    if separator == " ":
        content = b"\n".join(b" ".join(line.split()) for line in content[:].split(b"\n"))
    has_quotes = separator == "\t" and content.find(b'"') >= 0
    if has_quotes and len({line.count(b"\t") for line in content[:].splitlines() if line}) == 1:
        content = STRAY_QUOTE.sub(lambda cell: b'"%b"' % cell[0].replace(b'"', b'""'), content)
    return Grid(content, separator, "line")


def _find_separator(content: Content) -> str:
    """Take the one that cuts most lines evenly, and then that which leaves the most numbers.
    Tabs come first, and spaces last unless the commas between them are decimal marks."""
    first_lines = islice((line for line in pieces(content) if len(line) > 2), LEAST_SAMPLED_ROWS)
    size = max(OPENING_BYTES, sum(map(len, first_lines)))
    opening = bytes(next(pieces(content, size=size), b""))
    even: dict[str, list[Row]] = {}
    for separator in (s for s in SEPARATORS if s.encode() in opening):
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(_as_grid(opening, separator).rows(), SAMPLED_ROWS))
        for width, _ in Counter(len(r.cells) for r in rows if len(r.cells) > 1).most_common(1):
            even[separator] = [row for row in rows if len(row.cells) == width]
    most = max(map(len, even.values()), default=0)
    even = {separator: rows for separator, rows in even.items() if len(rows) >= 0.8 * most}
    spaced = [cell for row in even.get(" ", []) for cell in row.cells[:SAMPLED_CELLS]]
    if spaced and all(looks_numeric(cell) for cell in spaced if "," in cell):
        even.pop(",", None)

    def merit(separator: str) -> tuple[bool, bool, int, int]:
        cells = [cell for row in even[separator] for cell in row.cells[:SAMPLED_CELLS]]
        is_tab = separator == "\t" and not cells[0].endswith(SEPARATORS)  # else it only pads
        return separator != " ", is_tab, len(even[separator]), sum(map(looks_numeric, cells))

    return max(even, key=merit, default=",")
