"""CSV, TSV and tables aligned with spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.decoding import TextFile
from samefold.datasets.readers.grid import Row, find_table, is_transposed
from samefold.datasets.readers.numbers import looks_numeric
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import read_table
from samefold.errors import InputError

SEPARATORS = ("\t", ";", "|", ",", "，", " ")
SPELT = {"tab": "\t", "space": " "}
SAMPLED_ROWS, SAMPLED_CELLS = 100, 50
# A cell between tabs that merely begins with a quote, as free text may.
STRAY_QUOTE = re.compile(r'(?<![^\t])(?!"([^"\t]|"")*"(\t|$))"[^\t]*')
LARGE_BYTES = 2**19  # a smaller file is read sooner than PyArrow is imported


def parse(file: TextFile, options: ReadOptions) -> Dataset:
    skip, given = options.skip_rows, options.separator or ""
    opening = file.opening(skip)
    separator = SPELT.get(given, given) or _find_separator(opening)
    table = None
    if file.path.stat().st_size > LARGE_BYTES and not is_transposed(options):
        from samefold.datasets.readers.bulk import read_in_bulk

        with suppress(ValueError):  # whatever is irregular is settled or named line by line, below
            rows = list(_split(opening, separator, skip))
            sample = find_table(rows, "line", options)
            table = read_in_bulk(file, separator, sample, len(rows[-1].cells), options)
    if table is None:
        lines = file.text().split("\n")[skip:]
        table = find_table(list(_split(lines, separator, skip)), "line", options)
    name = {character: word for word, character in SPELT.items()}.get(separator, separator)
    table.notes.insert(0, f"Read as text, with '{name}' between columns (`separator`).")
    dataset = read_table(table, options)
    if not options.like and _ends_within_a_label(file, dataset):
        raise InputError(
            f"{table.place(-1)} ends in '{dataset.y[-1]}', so the file seems truncated. "
            "If that is a class, end the line"
        )
    return dataset


def _ends_within_a_label(file: TextFile, dataset: Dataset) -> bool:
    last = "".join(dataset.y[-1:])
    with file.path.open("rb") as stream:
        stream.seek(max(0, file.path.stat().st_size - 1000))
        is_cut = stream.read().decode(file.encoding, "ignore").endswith(last)
    is_new = is_cut and last not in dataset.y[:-1]
    return is_new and any(label.startswith(last) for label in dataset.y[:-1].tolist())


def _split(lines: list[str], separator: str, skipped: int = 0) -> Iterator[Row]:
    tidy = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    if separator == "\t" and len({line.count("\t") for line in lines if line}) == 1:
        tidy = (STRAY_QUOTE.sub(_as_quoted, line) if '"' in line else line for line in lines)
    reader = csv.reader(
        (f"{line}\n" for line in tidy), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = skipped + 1
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield Row(number, stripped)
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number} has a stray or unclosed quote ({error})") from None


def _as_quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def _find_separator(lines: list[str]) -> str:
    """Take the one that cuts most lines evenly, and then that which leaves the most numbers.
    Tabs come first, and spaces last unless the commas between them are decimal marks."""
    even: dict[str, list[Row]] = {}
    for separator in (s for s in SEPARATORS if any(s in line for line in lines)):
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(_split(lines, separator), SAMPLED_ROWS))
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
