"""Any table as CSV, Markdown and LaTeX."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from samefold.report.contents import TableEntry
from samefold.report.items import Table
from samefold.report.layouts import layout_named
from samefold.report.spreadsheet import BYTE_ORDER_MARK, csv_text
from samefold.report.tables.latex import latex_text
from samefold.settings.description import StudyDescription

STARTS_WITH_NUMBER = re.compile(r"[-−+<]?\d")


def save_table(table: Table, folder: Path, stem: str, study: StudyDescription) -> TableEntry:
    """Write the three files, and return what the page needs to show the table."""
    header = [str(column) for column in table.cells.columns]
    values = _values(table.cells)
    body = [[f"{v:.6g}" if isinstance(v, float) else str(v) for v in row] for row in values]
    bold = {(int(row), int(column)) for row, column in table.bold}
    entry = TableEntry(
        name=stem,
        caption=table.caption,
        header=header,
        rows=[[(c, (i, j) in bold) for j, c in enumerate(row)] for i, row in enumerate(body)],
        numeric=[j > 0 and _holds_numbers([row[j] for row in body]) for j in range(len(header))],
        note=table.note,
        footer=table.footer,
    )
    latex = latex_text(entry, f"{study.name}-{stem}", layout_named(study.settings.layout))
    for suffix, text in {"md": _markdown(entry), "tex": latex}.items():
        (folder / f"{stem}.{suffix}").write_text(text, encoding="utf-8", newline="")
    save_numbers(table.cells if table.numbers is None else table.numbers, folder / f"{stem}.csv")
    return entry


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


def _markdown(table: TableEntry) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", " ".join(text.split()))

    rule = ["---:" if right else "---" for right in table.numeric]
    body = [[f"**{escape(c)}**" if bold else escape(c) for c, bold in row] for row in table.rows]
    lines = [f"| {' | '.join(row)} |" for row in (map(escape, table.header), rule, *body)]
    note = [escape(table.note), ""] if table.note else []
    return "\n".join([escape(table.caption), "", *lines, "", *note])
