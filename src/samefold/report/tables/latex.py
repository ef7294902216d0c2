"""Tables for LaTeX. They need the booktabs package and no other."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

LINE_CHARACTERS = 85  # of \footnotesize text, in the article class
COLUMN_GAP = 2
WIDEST_COLUMN = 30
PAGE_LINES = 44
TIE = " †"
# XeLaTeX and LuaLaTeX print the text; pdfLaTeX, which would stop at it, prints the code points.
UNICODE_MACRO = r"\providecommand{\unicodetext}[2]{\ifdefined\Umathcode#1\else#2\fi}"

MATHS = {c: unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"}
MATHS |= {"λ": "lambda"}  # which Unicode spells otherwise
MATHS |= {"±": "pm", "×": "times", "†": "dagger", "≤": "leq", "≥": "geq", "≈": "approx"}
MATHS |= {"Δ": "Delta", "Σ": "Sigma", "→": "rightarrow", "·": "cdot", "µ": "mu", "∞": "infty"}
ESCAPES = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {character: f"$\\{name}$" for character, name in MATHS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"−": "$-$", "²": "$^2$", "–": "--", "—": "---", "…": r"\dots{}", "ß": r"\ss{}"}
    | {"‘": "`", "’": "'", "“": "``", "”": "''", "ø": r"\o{}"}
)
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def latex_text(
    name: str, caption: str, rows: list[list[str]], bold: set[tuple[int, int]], numeric: list[bool]
) -> str:
    """`rows` starts with the header. A table too large for a page continues in further floats."""
    headings = [_heading_lines(*column) for column in zip(*rows, strict=True)]
    lengths = [
        max(len(text.removesuffix(TIE)) for text in [*lines, *column[1:]])
        for lines, column in zip(headings, zip(*rows, strict=True), strict=True)
    ]
    widths = [min(length, WIDEST_COLUMN) for length in lengths]
    formats = [
        rf"p{{{width / 2:g}em}}" if length > width else "r" if right else "l"
        for length, width, right in zip(lengths, widths, numeric, strict=True)
    ]
    header = [_stacked(lines, right) for lines, right in zip(headings, numeric, strict=True)]
    body = [[_cell(c, (i, j) in bold) for j, c in enumerate(r)] for i, r in enumerate(rows[1:])]
    per_page = max(1, PAGE_LINES // (1 + max(lengths) // WIDEST_COLUMN))
    floats: list[list[str]] = [[]]
    for columns in _column_groups(widths, numeric):
        for start in range(0, len(body) or 1, per_page):
            part = [header, *body[start : start + per_page]]
            lines = _tabular([formats[j] for j in columns], [[r[j] for j in columns] for r in part])
            if floats[-1] and len(floats[-1]) + len(lines) > per_page:
                floats.append([])
            floats[-1] += lines
    label = re.sub(r"[^A-Za-z0-9]+", "-", name)
    lines = []
    for position, content in enumerate(floats):
        title = rf"\caption{{{escape(caption)}}}\label{{tab:{label}}}"
        lines += [r"\begin{table}[htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"]
        lines += [r"Table~\thetable, continued\par" if position else title]
        lines += [*content, r"\end{table}"]
    macros = [UNICODE_MACRO] if any(r"\unicodetext" in line for line in lines) else []
    return "\n".join([r"% Needs \usepackage{booktabs}.", *macros, *lines, ""])


def escape(text: str) -> str:
    pieces = []
    for known, run in groupby(" ".join(text.split()), key=lambda c: _spelling(c) is not None):
        characters = "".join(run)
        if known:
            pieces += [_spelling(character) or "" for character in characters]
        else:
            codes = " ".join(f"U+{ord(character):04X}" for character in characters)
            pieces.append(rf"\unicodetext{{{characters}}}{{({codes})}}")
    # Two hyphens would join into a dash.
    return "".join(
        "-{}" if piece == following == "-" else piece
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False)
    )


def _heading_lines(heading: str, *cells: str) -> list[str]:
    """A heading wider than its column is broken at the space nearest its middle."""
    spaces = [position for position, character in enumerate(heading) if character == " "]
    if not spaces or len(heading) <= max(map(len, cells), default=0):
        return [heading]
    middle = min(spaces, key=lambda position: abs(position - len(heading) / 2))
    return [heading[:middle], heading[middle + 1 :]]


def _stacked(lines: list[str], right: bool) -> str:
    text = r"\\".join(map(escape, lines))
    return rf"\shortstack[{'r' if right else 'l'}]{{{text}}}" if len(lines) > 1 else text


def _cell(text: str, bold: bool) -> str:
    # The dagger hangs in the gap, so that the digits of a column line up.
    spelt = escape(text.removesuffix(TIE))
    if text.endswith(TIE):
        spelt += r"\rlap{$^\dagger$}"
    return rf"\textbf{{{spelt}}}" if bold else spelt


def _spelling(character: str) -> str | None:
    if character in ESCAPES:
        return ESCAPES[character]
    if character.isascii():
        return character if character.isprintable() else ""
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in ACCENTS:
        return f"\\{ACCENTS[parts[1]]}{{{parts[0]}}}"
    return None


def _column_groups(widths: Sequence[int], numeric: Sequence[bool]) -> list[list[int]]:
    """Columns that fit a line. Each group repeats the names with which rows begin."""
    names = [j for j in range(min(3, len(widths))) if j == 0 or not any(numeric[: j + 1])]
    groups = [list(names)]
    for column in range(len(names), len(widths)):
        needed = sum(widths[j] + COLUMN_GAP for j in [*groups[-1], column])
        if needed > LINE_CHARACTERS and groups[-1] != names:
            groups.append(list(names))
        groups[-1].append(column)
    return groups


def _tabular(formats: list[str], rows: list[list[str]]) -> list[str]:
    header, *body = [" & ".join(row) + r" \\" for row in rows]
    opening = rf"\smallskip\begin{{tabular}}{{{''.join(formats)}}}"
    return [opening, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}\par"]
