"""Excel and OpenDocument workbooks."""

import re
import zipfile
from pathlib import Path

from python_calamine import CalamineWorkbook

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.cells import as_csv
from samefold.datasets.readers.grid import Grid, find_table
from samefold.datasets.readers.messages import listed, parsing, quoted
from samefold.datasets.readers.numbers import cell_text
from samefold.datasets.readers.options import FOR_GRIDS, ReadOptions
from samefold.datasets.readers.table import read_table
from samefold.errors import InputError, suggest
from samefold.limits import require_unpacked_size

CELL_ADDRESS = re.compile(
    rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<(?!/)'
)  # of a filled cell
BYTES_PER_CELL = 64


def read(path: Path, options: ReadOptions) -> Dataset:
    options.allow("a workbook", *FOR_GRIDS, "sheet")
    with parsing("this workbook"):
        if zipfile.is_zipfile(path):
            _require_size(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            names = workbook.sheet_names
            if options.sheet in names:
                names = [options.sheet]
            elif options.sheet:
                hint = suggest(options.sheet, names)
                raise InputError(f"`sheet` names {quoted(options.sheet)}, which is absent. {hint}")
            sheets = {name: _rows_of(workbook, name, options.skip_rows) for name in names}

    tables = [name for name, rows in sheets.items() if _holds_a_table(rows)]
    if len(tables) > 1:
        raise InputError(f"the sheets {listed(tables)} all hold tables. Choose one with `sheet`")
    if not sheets:
        raise InputError("the workbook has no sheets")
    name = tables[0] if tables else max(sheets, key=lambda name: sum(map(any, sheets[name])))
    table = find_table(Grid(as_csv(sheets[name]), ",", "row"), options)
    table.notes.insert(0, f"Read the sheet {quoted(name)} (`sheet`).")
    return read_table(table, options)


def _rows_of(workbook: CalamineWorkbook, name: str, skip: int) -> list[list[str]]:
    sheet = workbook.get_sheet_by_name(name)
    top = sheet.start[0] if sheet.start else 0
    rows = [[""]] * top + [list(map(_text, row)) for row in sheet.to_python()]
    return [[""]] * skip + rows[skip:]


def _holds_a_table(rows: list[list[str]]) -> bool:
    return sum(len(row) - row.count("") > 1 for row in rows) > 1


def _text(value: object) -> str:
    return str(value).upper() if isinstance(value, bool) else cell_text(value)


def _require_size(path: Path) -> None:
    """A sheet is unpacked as a full rectangle, so one far cell can make it huge."""
    with zipfile.ZipFile(path) as archive:
        require_unpacked_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            if "worksheets/" in member and (cells := CELL_ADDRESS.findall(archive.read(member))):
                letters = max({column for column, _ in cells}, key=lambda name: (len(name), name))
                width = sum(26**i * (code - ord("@")) for i, code in enumerate(reversed(letters)))
                require_unpacked_size(BYTES_PER_CELL * width * max(int(row) for _, row in cells))
