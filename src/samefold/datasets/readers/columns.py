"""A table's columns, and which of them are no features."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from samefold.datasets.readers.numbers import WITH_UNIT, as_text, is_blank, to_numbers
from samefold.datasets.readers.options import ReadOptions

ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|idx|index|no\.?|nr\.?|#|row|rownames?|unnamed: 0|序号|编号)|.*[a-z]I[Dd]"
)
NEARLY_ALL = 0.9
ENOUGH_ROWS = 10  # among fewer, a measurement may count up by chance
FEW_CATEGORIES = 10
SENTENCE_WORDS, SENTENCE_LETTERS = 4, 10
CODE_WORDS, CODE_SHARE = 5, 0.05

Column = Any  # a Text, a NumPy vector of numbers, or a SciPy array with one column


@dataclass(frozen=True)
class Text:
    """Cells as typed. Each different one is held, and examined, only once."""

    levels: np.ndarray  # the different cells, as Python strings
    codes: np.ndarray  # each row's position in `levels`
    nominal: bool = False  # the file declares the column categorical
    is_word: Any = None  # which levels are neither numbers nor blanks, once `parse` has told

    @classmethod
    def of(cls, cells: np.ndarray, nominal: bool = False) -> Self:
        strings = cells.tolist()
        codes = {cell: code for code, cell in enumerate(dict.fromkeys(strings))}
        rows = np.fromiter(map(codes.get, strings), np.intp)
        return cls(np.fromiter(codes, object), rows, nominal)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: np.ndarray) -> Self:
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return replace(self, levels=self.levels[used], codes=codes)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.levels))


def column_of(values: np.ndarray) -> Column:
    """Whole numbers too long for a float, such as keys, are kept as text."""
    fits = values.dtype.kind in "fb" or (values.dtype.kind in "iu" and (values < 2**53).all())
    return values if fits else Text.of(as_text(values))


def text_of(column: Column) -> Text:
    if isinstance(column, Text):
        return column
    numbers = column if isinstance(column, np.ndarray) else column.toarray().ravel()
    levels, codes = np.unique(numbers + numbers.dtype.type(0), return_inverse=True)  # -0 is 0
    return Text(as_text(levels.astype(int) if levels.dtype == bool else levels), codes)


def cells_of(column: Column) -> np.ndarray:
    text = text_of(column)
    return text.levels.astype(str)[text.codes]


def parse(column: Column, decimal: str, options: ReadOptions) -> Column:
    """Numbers, if there are no words; else the text, with its words marked."""
    if not isinstance(column, Text):
        return column
    numbers, is_word = to_numbers(column.levels, decimal)
    if options.missing:
        is_word &= ~np.isin(column.levels, options.missing_marks)
    if is_word.any() or column.nominal:
        return replace(column, is_word=is_word)
    return numbers[column.codes]


def why_no_feature(name: str, column: Column, is_first: bool) -> str | None:
    """The reason to leave out a parsed column. In a sorted file, an ID gives the answer away."""
    if isinstance(column, np.ndarray):
        if column[0] != column[0] and np.isnan(column).all():
            return "is empty"
        return "only numbers the rows" if numbers_rows(column, name, is_first) else None
    if not isinstance(column, Text) or not column.is_word.any():
        return None
    is_filled = column.levels != ""
    filled, distinct = column.counts[is_filled].sum(), is_filled.sum()
    if filled < ENOUGH_ROWS or distinct < filled / 2:
        return None
    sample = column.levels[is_filled][:200]
    words = np.mean([len(re.findall(r"\S+", cell)) for cell in sample])
    ideographs = np.mean([len(re.findall("[\u3040-\u9fff]", cell)) for cell in sample])
    if words >= SENTENCE_WORDS or ideographs >= SENTENCE_LETTERS:
        return "is free text"
    if distinct >= NEARLY_ALL * filled and (ID_NAME.fullmatch(name) or not _mostly_numbers(column)):
        return "only names the rows"
    return None


def numbers_rows(values: np.ndarray, name: str = "", is_first: bool = False) -> bool:
    """Whether a numeric column only counts the rows: in any order, or with gaps if it leads."""
    if len(values) < 3 or float(values[0]) % 1:
        return False
    named = ID_NAME.fullmatch(name)
    if not named and len(set(first := values[:1000].tolist())) < len(first):
        return False  # spares a pass over each column of counts
    gapless = float(values.max()) - float(values.min()) == len(values) - 1
    if not (named or gapless or is_first) or not np.isfinite(values).all() or (values % 1).any():
        return False
    distinct = 1 + np.count_nonzero(np.diff(np.sort(values)))
    if named:
        return bool(distinct >= NEARLY_ALL * len(values))
    steps = np.diff(values.astype(float))
    in_order = (steps > 0).all() or (steps < 0).all()
    return bool(distinct == len(values) >= ENOUGH_ROWS and (gapless or in_order))


def is_categorical(column: Column) -> bool:
    """Whether a parsed column holds words; or a few values, such as 2, 4 and more, that recur."""
    if not isinstance(column, Text):
        return False
    recur = column.counts[column.is_word].sum() >= 2 * column.is_word.sum()
    few = len(column.levels) <= FEW_CATEGORIES and recur
    return column.nominal or few or not _mostly_numbers(column)


def _mostly_numbers(text: Text) -> bool:
    """Whether at least half of the filled cells are numbers, with or without a unit.
    Whole numbers among many different words are codes, as on tickets."""
    filled = text.counts[[not is_blank(level) for level in text.levels]].sum()
    is_word = text.is_word & [not WITH_UNIT.fullmatch(level) for level in text.levels]
    words = text.counts[is_word].sum()
    if is_word.sum() >= CODE_WORDS and words >= CODE_SHARE * filled:
        return 2 * words <= filled and bool(re.search(r"[.,]\d", "".join(text.levels[~is_word])))
    return 2 * words <= filled
