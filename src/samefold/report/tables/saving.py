"""Any table as CSV, Markdown and LaTeX."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from samefold.report.contents import TableEntry
from samefold.report.items import Table
from samefold.report.spreadsheet import BYTE_ORDER_MARK, csv_text
from samefold.report.tables.latex import latex_text

STARTS_WITH_NUMBER = re.compile(r"[-−+<]?\d")


def save_table(table: Table, folder: Path, stem: str, study: str) -> TableEntry:
    """Write the three files, and return what the page needs to show the table."""
    header = [str(column) for column in table.cells.columns]
    values = _values(table.cells)
    body = [[f"{v:.6g}" if isinstance(v, float) else str(v) for v in row] for row in values]
    bold = {(int(row), int(column)) for row, column in table.bold}
    numeric = [j > 0 and _holds_numbers([row[j] for row in body]) for j in range(len(header))]
    starred = [
        [f"{v} *" if (i, j) in bold and isinstance(v, str) else v for j, v in enumerate(row)]
        for i, row in enumerate(values)
    ]
    texts = {
        "csv": BYTE_ORDER_MARK + csv_text([header, *starred]),
        "md": _markdown(table.caption, [header, *body], bold, numeric),
        "tex": latex_text(f"{study}-{stem}", table.caption, [header, *body], bold, numeric),
    }
    for suffix, text in texts.items():
        (folder / f"{stem}.{suffix}").write_text(text, encoding="utf-8", newline="")
    return TableEntry(
        name=stem,
        caption=table.caption,
        header=header,
        rows=[[(c, (i, j) in bold) for j, c in enumerate(row)] for i, row in enumerate(body)],
        numeric=numeric,
    )


def save_numbers(numbers: pd.DataFrame, file: Path) -> None:
    rows = [
        [float(f"{v:.10g}") if isinstance(v, float) else v for v in r] for r in _values(numbers)
    ]
    text = BYTE_ORDER_MARK + csv_text([map(str, numbers.columns), *rows])
    file.write_text(text, encoding="utf-8", newline="")


def _values(frame: pd.DataFrame) -> list[list[Any]]:
    return frame.astype(object).where(frame.notna(), "").to_numpy().tolist()


def _holds_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell not in ("", "–")]
    return 2 * sum(bool(STARTS_WITH_NUMBER.match(cell)) for cell in filled) >= len(filled)


def _markdown(
    caption: str, rows: list[list[str]], bold: set[tuple[int, int]], numeric: list[bool]
) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", " ".join(text.split()))

    header, *body = [
        [f"**{escape(c)}**" if (i, j) in bold else escape(c) for j, c in enumerate(row)]
        for i, row in enumerate(rows, -1)
    ]
    rule = ["---:" if right else "---" for right in numeric]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
    return "\n".join([escape(caption), "", *lines, ""])
