"""A table's column as LaTeX cells: text is wrapped, and the digits of numbers line up."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from samefold.report.tables.escaping import escape, text_width

MARKS = ("•", "○")
NUMBER = re.compile(r"([−<]?)(\d[\d,]*)(\.\d+)?")
BOLD_STRETCH = 1.15
LONGEST_WORD = 9  # in ems; a heading breaks a longer one
SEPARATORS = {" ± ": r"$\pm$", " to ": " to ", " of ": " of ", "/": "/", "%": r"\%", "": ""}
SEPARATORS |= {" (": " (", ")": ")"}
Entry = tuple[str, bool]  # a cell's text, and whether it is bold


@dataclass(frozen=True)
class Cell:
    latex: str
    width: float  # in ems
    n_lines: int = 1


@dataclass(frozen=True)
class Column:
    heading: Cell
    cells: list[Cell]
    align: str
    width: float


class ColumnSetter:
    def __init__(self, heading: str, entries: Sequence[Entry], numeric: bool) -> None:
        self.heading, self.entries = heading, entries
        self.align = "c" if numeric else "l"
        self.numbers = _aligned(entries) if numeric else {}

    def set(self, widest: float, widest_heading: float) -> Column:
        """Wrap cells at `widest` ems. A heading may widen the column up to `widest_heading`."""
        cells = [
            self.numbers[entry]
            if entry in self.numbers and self.numbers[entry].width <= widest
            else _wrapped(*entry, widest, self.align, "t")
            for entry in self.entries
        ]
        body = max((cell.width for cell in cells), default=0)
        word = max(map(text_width, _pieces(self.heading)), default=0)
        room = max(body, widest_heading, min(word, LONGEST_WORD, widest))
        heading = _wrapped(self.heading, False, room, self.align, "b")
        return Column(heading, cells, self.align, max(body, heading.width))


def wrap(text: str, width: float) -> list[str]:
    lines = [""]
    for piece in _pieces(text):
        for part in [piece] if text_width(piece.rstrip()) <= width else piece:
            if lines[-1] and text_width(lines[-1] + part.rstrip()) > width + 1e-9:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines]


def _pieces(text: str) -> list[str]:
    """Cut after spaces, underscores and hyphens, but keep `name = value` together."""
    return re.split(r"(?<=[_-])(?=\w\w)|(?<=[^=] )(?!=)", " ".join(text.split()))


@cache
def _wrapped(text: str, bold: bool, width: float, align: str, anchor: str) -> Cell:
    stretch = BOLD_STRETCH if bold else 1
    lines = wrap(text, width / stretch)
    latex = r"\\".join(_bold(escape(line), bold) for line in lines)
    if len(lines) > 1:
        latex = rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{latex}\end{{tabular}}"
    return Cell(latex, stretch * max(map(text_width, lines)), len(lines))


def _bold(latex: str, bold: bool) -> str:
    return rf"\textbf{{{latex}}}" if bold else latex


@dataclass(frozen=True)
class Numbers:
    """A cell such as `99.16 ± 1.88 •`."""

    parts: list[tuple[str, str, str]]  # each number's sign, whole part and decimals
    between: tuple[str, ...]  # the text that follows each number
    mark: str

    @classmethod
    def parse(cls, text: str) -> "Numbers | None":
        mark = text[-1] if text.endswith(MARKS) else ""
        before, *rest = NUMBER.split(re.sub(r"^-", "−", text.removesuffix(mark).strip()))
        between = tuple(rest[3::4])
        if before or not rest or not SEPARATORS.keys() >= set(between):
            return None
        parts = [(rest[i], rest[i + 1], rest[i + 2] or "") for i in range(0, len(rest), 4)]
        return cls(parts, between, mark)


def _aligned(entries: Sequence[Entry]) -> dict[Entry, Cell]:
    """Pad the cells of the commonest shape, and lone numbers, to one width."""
    parsed = {entry: found for entry in entries if (found := Numbers.parse(entry[0]))}
    if not parsed:
        return {}
    [(shape, _)] = Counter(parsed[e].between for e in entries if e in parsed).most_common(1)
    alike = {entry: found for entry, found in parsed.items() if found.between in (shape, ("",))}
    widest = []
    for place in range(len(shape)):
        parts = [found.parts[place] for found in alike.values() if place < len(found.parts)]
        sign, whole, decimals = (max(texts, key=len) for texts in zip(*parts, strict=True))
        widest.append((sign, whole, decimals))
    marked = any(found.mark for found in alike.values())
    model = "".join("".join(part) + after for part, after in zip(widest, shape, strict=True))
    width = text_width(model.replace(" ± ", "±") + (MARKS[0] if marked else ""))
    return {
        entry: Cell(_padded(found, entry[1], widest, shape, marked), width)
        for entry, found in alike.items()
    }


def _padded(
    found: Numbers,
    bold: bool,
    widest: list[tuple[str, str, str]],
    shape: tuple[str, ...],
    marked: bool,
) -> str:
    latex = absent = ""
    for place, (most_sign, most_whole, most_decimals) in enumerate(widest):
        after = SEPARATORS[shape[place]]
        if place >= len(found.parts):
            absent += _signed(most_sign) + most_whole + most_decimals + after
            continue
        sign, whole, decimals = found.parts[place]
        room = _signed("" if sign else most_sign) + most_whole[: len(most_whole) - len(whole)]
        latex += _blank(room) + _signed(sign) + whole + decimals
        latex += _blank(most_decimals[len(decimals) :])
        if found.between == shape:
            latex += after
        else:
            absent += after
    if marked and not found.mark:
        absent += escape(MARKS[0])
    return _bold(latex, bold) + escape(found.mark) + _blank(absent)


def _signed(sign: str) -> str:
    return f"${'-' if sign == '−' else sign}$" if sign else ""


def _blank(latex: str) -> str:
    return rf"\phantom{{{re.sub('[1-9]', '0', latex)}}}" if latex else ""
