"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

import numpy as np

from samefold.datasets.readers.messages import quoted
from samefold.errors import InputError

BLANKS = frozenset({"", "?", "na", "n/a", "nan", "<na>", "null", "#n/a"})
# Among words these may be categories.
BLANKS_AMONG_NUMBERS = BLANKS | {"none", "-", "--", "–", "—", "."}

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.IGNORECASE)
WITH_UNIT = re.compile(r"[-+−(<>≤≥~]?[$€£¥]?\d[\d.,]*\s*[^\d_-]{0,8}")
SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
OTHER_SIGNS = str.maketrans("−－．", "--.")
GROUPED = {
    "point": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    "comma": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS_AMONG_NUMBERS


def to_number(cell: str, decimal: str) -> float | None:
    cell = _plain(cell)
    if GROUPED[decimal].fullmatch(cell):
        cell = cell.replace("," if decimal == "point" else ".", "")
    if decimal == "comma":
        cell = cell.replace(",", ".")
    return float(cell) if NUMBER.fullmatch(cell) else None


def looks_numeric(cell: str) -> bool:
    if NUMBER.fullmatch(cell):  # the usual case, and far quicker
        return True
    return to_number(cell, "point") is not None or to_number(cell, "comma") is not None


def to_numbers(cells: np.ndarray, decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """A column's values, with NaN for blanks and words; and which cells are words."""
    no_words = np.zeros(len(cells), bool)
    if decimal == "point" and "_" not in "".join(cells):  # Python reads 1_2 as 12
        with suppress(ValueError):
            return cells.astype(float), no_words
    values = [np.nan if is_blank(cell) else to_number(cell, decimal) for cell in cells]
    return np.array(values, float), np.array([value is None for value in values], bool)


def find_decimal(texts: Sequence[np.ndarray], usual: str | None) -> str:
    """Whether decimals follow a point or a comma. 1,234 alone does not tell."""
    if not any("," in "".join(column) for column in texts):
        return "point"
    cells = sorted({cell for column in texts for cell in column if "," in cell or "." in cell})
    readings = {cell: (to_number(cell, "point"), to_number(cell, "comma")) for cell in cells}
    commas = any(point is None and comma is not None for point, comma in readings.values())
    points = any(
        point is not None and (comma is None or point == comma)
        for point, comma in readings.values()
    )
    if commas != points:
        return "comma" if commas else "point"
    for cell, (point, comma) in readings.items():
        if None not in (point, comma) and point != comma:
            if usual:
                return usual
            raise InputError(
                f"{quoted(cell)} may mean {point:g} or {comma:g}. "
                "Say which with `decimal: point` or `decimal: comma`"
            )
    return "comma" if commas else "point"


def as_text(values: np.ndarray) -> np.ndarray:
    """Values as a user would type them: 1.0 is "1", and NaN is empty."""
    if values.dtype == np.float32:
        values = values.astype(str).astype(float)
    return np.array([cell_text(value) for value in values.tolist()], dtype=object)


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return normalize("NFC", value).strip()
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return cell_text(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


def _plain(cell: str) -> str:
    """Without a currency or per cent sign, and without spaces between thousands."""
    cell = cell.translate(OTHER_SIGNS).strip("$€£¥% \u00a0")
    return SPACED_THOUSANDS.sub("", cell)
