"""CSV in which a spreadsheet finds no formula."""

import csv
import io
import re
from collections.abc import Iterable

NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+)(e[-+−]?\d+)?")
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as the local code page


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return stream.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    if NUMBER.fullmatch(cell):
        return cell.replace("−", "-")
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
