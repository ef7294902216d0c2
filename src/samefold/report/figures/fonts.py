"""Text that the style's font cannot show, such as Chinese class names."""

from functools import cache
from itertools import groupby
from pathlib import Path

from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

INSTALL_HINT = (
    "No installed font shows some of the text, so figures number it and their captions give the "
    "key. Install one (for Chinese, Noto Sans CJK, which Debian calls fonts-noto-cjk), delete the "
    "study's figures folder and run again."
)


def make_legible(figure: Figure) -> tuple[bool, dict[str, str]]:
    """Give all text a font that has its characters, or else put numbers in their place.

    Return whether a borrowed font has PostScript outlines, and each replaced piece with its number.
    """
    axes = figure.findobj(Axis)
    tick_labels = {axis: axis.get_ticklabels() for axis in axes}  # which also fills them in
    key: dict[str, str] = {}
    postscript = False
    for text in figure.findobj(Text):
        if text.get_text().isascii():
            continue
        own = _font(font_manager.findfont(text.get_fontproperties()))
        lacking = {c: _family_with(c) for c in text.get_text() if c != "\n" and not _has(own, c)}
        if families := sorted(set(filter(None, lacking.values()))):
            text.set_fontfamily([*text.get_fontfamily(), *families])
            postscript |= any(map(_has_postscript_outlines, families))
        if unknown := {character for character, family in lacking.items() if not family}:
            text.set_text(_numbered(text.get_text(), unknown, key))
    for axis, labels in tick_labels.items() if key else ():
        texts = [label.get_text() for label in labels]
        if any(number in text for number in key.values() for text in texts):
            # Drawing would fetch the old labels from the axis again.
            ticks = list(axis.get_majorticklocs())
            axis.set_ticks(ticks, texts[: len(ticks)])
    return postscript, key


def _numbered(text: str, unknown: set[str], key: dict[str, str]) -> str:
    runs = [(hidden, "".join(run)) for hidden, run in groupby(text, unknown.__contains__)]
    return "".join(key.setdefault(run, f"[{len(key) + 1}]") if h else run for h, run in runs)


@cache
def _family_with(character: str) -> str | None:
    for file in _installed_fonts():
        if _has(font := _font(file), character):
            # A collection has a face for each region, and the first is the Japanese.
            return next((n for n in _register(file) if n.endswith(" SC")), font.family_name)
    return None


@cache
def _installed_fonts() -> list[str]:
    """Plain sans-serif faces first. Matplotlib's own list misses fonts installed after it ran."""

    def preference(file: str) -> tuple[bool, bool, str]:
        name = Path(file).name.lower()
        return "regular" not in name, "sans" not in name, name

    return [f for f in sorted(font_manager.findSystemFonts(), key=preference) if _is_usable(f)]


def _is_usable(file: str) -> bool:
    try:
        font = _font(file)
    except (OSError, RuntimeError):
        return False
    # Bitmap fonts cannot be scaled, and a "last resort" font has a box for every character.
    return font.scalable and "lastresort" not in font.family_name.lower().replace(" ", "")


@cache
def _register(file: str) -> list[str]:
    """Return the families in the file."""
    font_manager.fontManager.addfont(file)
    return [entry.name for entry in font_manager.fontManager.ttflist if entry.fname == file]


def _has_postscript_outlines(family: str) -> bool:
    font = _font(font_manager.findfont(font_manager.FontProperties(family=[family])))
    profile = font.get_sfnt_table("maxp")
    return profile is None or profile["version"][0] == 0


def _font(file: str) -> FT2Font:
    return font_manager.get_font(file)


def _has(font: FT2Font, character: str) -> bool:
    return font.get_char_index(ord(character)) != 0
