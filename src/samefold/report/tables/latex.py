"""Tables as LaTeX floats that fit a layout. They need the booktabs package and no other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from math import ceil, floor

from samefold.report.contents import TableEntry
from samefold.report.layouts import Layout
from samefold.report.tables.columns import Column, ColumnSetter, wrap
from samefold.report.tables.escaping import escape, text_width, with_macros

# Ways to wrap, the loosest first: the widest cell and the widest heading, in ems.
WRAPPINGS = [(30, 11), (30, 0), (19, 0), (13, 0), (9, 0), (7.5, 0)]
ROOMY_WRAPPINGS = WRAPPINGS[:4]
LAST_RESORT = (5.5, 0)
MOST_NAME_COLUMNS = 3
NEARLY_FULL = 0.8  # a table that takes this share of the width takes all of it
# In points.
LEAST_GAP, USUAL_GAP, GROUP_GAP = 4, 12, 3
LEAST_WIDTH = 170
RULES_HEIGHT, CAPTION_HEIGHT, CAPTION_LINE, CAPTION_EM = 30, 28, 14, 13


@dataclass(frozen=True)
class Arrangement:
    columns: list[Column]
    parts: list[list[int]]  # the columns of each part, which all begin with the rows' names
    font_size: int
    em: float  # in points
    room: float

    def width(self, part: list[int], gap: float) -> float:
        return self.em * sum(self.columns[j].width for j in part) + gap * (len(part) - 1)

    @property
    def fits(self) -> bool:
        return all(self.width(part, LEAST_GAP) <= self.room for part in self.parts)

    @property
    def line_height(self) -> float:
        return self.font_size + 1.5


def latex_text(table: TableEntry, label: str, layout: Layout) -> str:
    """Set a table. One too large for a page continues in further floats, of even size."""
    for arrangement in _arrangements(table, layout):
        if arrangement.fits:
            break
    wanted = max(LEAST_WIDTH, *(arrangement.width(part, USUAL_GAP) for part in arrangement.parts))
    # Code points, which pdfLaTeX prints for text that it cannot set, take far more room.
    has_codes = any(r"\unicodetext" in cell.latex for c in arrangement.columns for cell in c.cells)
    takes_all = has_codes or wanted > NEARLY_FULL * arrangement.room
    width = floor(arrangement.room if takes_all else wanted)
    note_height = arrangement.line_height * len(wrap(table.note, 0.9 * width / arrangement.em))
    caption_lines = ceil(text_width(table.caption) * CAPTION_EM / arrangement.room)
    height = layout.height - CAPTION_HEIGHT - CAPTION_LINE * caption_lines - note_height

    floats: list[list[str]] = []
    used = height
    ranges = _row_ranges(table, arrangement, height)
    for part in arrangement.parts:
        for rows, needed in ranges:
            if used + needed > height:
                floats.append([])
                used = 0
            floats[-1] += [r"\medskip"] if floats[-1] else []
            floats[-1] += _tabular(table, [arrangement.columns[j] for j in part], rows)
            used += needed
    if table.note:
        floats[-1].append(rf"\smallskip\raggedright {breakable(table.note)}")

    kind = "table*" if width > layout.column else "table"
    size, name = arrangement.font_size, re.sub(r"[^A-Za-z0-9]+", "-", label)
    lines = [rf"\extrafloats{{{len(floats)}}}"] if len(floats) > 1 else []
    for position, content in enumerate(floats):
        caption = rf"\caption{{{breakable(table.caption)}}}\label{{tab:{name}}}"
        lines += [
            rf"\begin{{{kind}}}[tp]\centering\linespread{{1}}",
            r"\addtocounter{table}{-1}\caption[]{(Continued)}" if position else caption,
            rf"\smallskip\begin{{minipage}}{{{width}pt}}",
            # Bold digits of this series are as wide as plain ones.
            rf"\renewcommand{{\bfdefault}}{{b}}\fontsize{{{size}}}{{{size + 1.5}}}\selectfont",
            rf"\setlength{{\tabcolsep}}{{{LEAST_GAP / 2:g}pt}}\renewcommand{{\arraystretch}}{{1}}",
            *content,
            r"\end{minipage}",
            rf"\end{{{kind}}}",
        ]
    return "\n".join([r"% Needs \usepackage{booktabs}.", *with_macros(lines), ""])


def breakable(text: str) -> str:
    """Escape running text, whose long names may be broken after an underscore."""
    latex = escape(text).replace(r"\_", r"\_\allowbreak{}")
    latex = re.sub(r"\bp \\textless\{\} (0\.\d+)", r"$p<\1$", latex)
    return re.sub(r"\bp = ([01]\.\d+)", r"$p=\1$", latex)


def _arrangements(table: TableEntry, layout: Layout) -> Iterator[Arrangement]:
    """Yield ways to set the table, the best first."""
    setters = [
        ColumnSetter(heading, [row[j] for row in table.rows], table.numeric[j])
        for j, heading in enumerate(table.header)
    ]
    names = list(range(_count_name_columns(table)))
    n_others = len(setters) - len(names)

    @cache
    def columns(wrapping: tuple[float, float]) -> list[Column]:
        return [setter.set(*wrapping) for setter in setters]

    def arrange(n_parts: int, size: int, wrapping: tuple[float, float], room: float) -> Arrangement:
        parts = [names + [len(names) + j for j in run] for run in _even_runs(n_others, n_parts)]
        return Arrangement(columns(wrapping), parts, size, size * layout.stretch, room)

    for wrapping in ROOMY_WRAPPINGS:
        yield arrange(1, layout.font_sizes[0], wrapping, layout.column)
    counts = range(1, max(1, n_others // 2) + 1)  # no column stands alone
    for wrappings in (WRAPPINGS, [LAST_RESORT]):
        for way in product(counts, layout.font_sizes, wrappings):
            yield arrange(*way, layout.page)


def _count_name_columns(table: TableEntry) -> int:
    return min([*table.numeric, True].index(True), MOST_NAME_COLUMNS)


def _even_runs(n_items: int, n_runs: int) -> list[range]:
    stops = [ceil(n_items * run / n_runs) for run in range(n_runs + 1)]
    return [range(start, stop) for start, stop in pairwise(stops)]


def _row_ranges(
    table: TableEntry, arrangement: Arrangement, height: float
) -> list[tuple[range, float]]:
    """Divide the rows evenly among as few pages as they need, and give each range's height."""
    columns, line = arrangement.columns, arrangement.line_height
    head = RULES_HEIGHT + line * max((column.heading.n_lines for column in columns), default=1)
    starts = _group_starts(table)
    heights = [
        line * max(column.cells[i].n_lines for column in columns) + GROUP_GAP * (i in starts)
        for i in range(len(table.rows))
    ]
    n_body = len(heights) - table.footer
    for n_pages in range(ceil((head + sum(heights)) / max(height, head)), len(heights) + 2):
        *ranges, last = _even_runs(n_body, n_pages)
        ranges.append(range(last.start, len(heights)))
        found = [(rows, head + sum(heights[i] for i in rows)) for rows in ranges]
        if all(needed <= height for _, needed in found):
            break
    return found


def _group_starts(table: TableEntry) -> set[int]:
    """Find the rows at which the first of several names changes, if it ever repeats."""
    names = [row[0][0] for row in table.rows[: len(table.rows) - table.footer]]
    starts = {i for i, name in enumerate(names) if i == 0 or name != names[i - 1]}
    return starts if _count_name_columns(table) > 1 and len(starts) < len(names) else set()


def _tabular(table: TableEntry, columns: Sequence[Column], rows: range) -> list[str]:
    formats = "".join(column.align for column in columns)
    lines = [
        rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{formats}@{{}}}}",
        r"\toprule",
        " & ".join(column.heading.latex for column in columns) + r" \\",
        r"\midrule",
    ]
    starts, n_body = _group_starts(table), len(table.rows) - table.footer
    for i in rows:
        cells = [column.cells[i].latex for column in columns]
        if i == n_body:
            lines.append(r"\midrule")
        elif starts and rows.start < i < n_body:
            if i in starts:
                lines.append(rf"\addlinespace[{GROUP_GAP}pt]")
            else:
                cells[0] = ""
        lines.append(" & ".join(cells) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular*}\par"]
