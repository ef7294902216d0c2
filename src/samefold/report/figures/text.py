"""How much room text takes in a figure, in inches, without drawing it."""

from functools import cache

import matplotlib as mpl
from matplotlib import font_manager

LINE_SPACING = 1.2
HINTING = 1.02  # by which a picture's text can be wider than the font says
BORROWED_WIDTH = 1.2  # in ems, of a character that the style's font lacks


def font_size(kind: str = "font.size") -> float:
    """Return the size in points that a key of the style, such as `xtick.labelsize`, gives."""
    size = mpl.rcParams[kind]  # type: ignore[index]
    if isinstance(size, str):
        return float(font_manager.font_scalings[size] * mpl.rcParams["font.size"])
    return float(size)


def line_height(kind: str = "font.size") -> float:
    return font_size(kind) * LINE_SPACING / 72


def text_height(text: str, kind: str = "font.size") -> float:
    return len(text.splitlines()) * line_height(kind)


def text_width(text: str, kind: str = "font.size") -> float:
    font = font_manager.findfont(font_manager.FontProperties())
    ems = max((sum(_advance(font, c) for c in line) for line in text.splitlines()), default=0)
    return ems * font_size(kind) / 72


def shortened(text: str, width: float, kind: str = "font.size") -> str:
    """Cut in the middle, because similar names tend to differ at either end."""
    text = short = " ".join(text.split())
    kept = min(len(text), 100)
    while kept > 2 and text_width(short, kind) > width:
        kept -= 1
        short = f"{text[: (kept + 1) // 2]}…{text[-(kept // 2) :]}"
    return short


def wrapped(text: str, width: float, kind: str = "font.size", most_lines: int = 2) -> str:
    lines: list[str] = []
    for word in text.split():
        joined = " ".join([*lines[-1:], word])
        if lines and (len(lines) == most_lines or text_width(joined, kind) <= width):
            lines[-1] = joined
        else:
            lines.append(word)
    return "\n".join(shortened(line, width, kind) for line in lines)


@cache
def _advance(file: str, character: str) -> float:
    font = font_manager.get_font(file)
    if not font.get_char_index(ord(character)):
        return BORROWED_WIDTH
    font.set_size(100, 72)
    return HINTING * font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
