"""Whether a table's first rows are a header and a row of units, going by the cells below."""

import numpy as np

from samefold.datasets.readers.labels import LABEL_NAMES
from samefold.datasets.readers.messages import listed
from samefold.datasets.readers.numbers import is_blank, looks_numeric
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError

SAMPLED_ROWS, SAMPLED_COLUMNS = 100, 100


def has_header(cells: np.ndarray, options: ReadOptions) -> bool:
    if options.header is not None:
        return options.header
    top = cells[0].tolist()
    named = [options.label, options.groups, *options.drop]
    if options.like:
        named = list(options.like.columns[:SAMPLED_COLUMNS])
    if any(name in top for name in named if isinstance(name, str) and not name.isdigit()):
        return True
    if len(cells) == 1:
        return not options.like and not any(map(looks_numeric, top))

    over_numbers, over_text = [], {}
    last, body = len(top) - 1, cells[(cells != cells[0]).any(axis=1)]
    for position in sorted({*range(min(last, SAMPLED_COLUMNS)), last}):
        below = [cell for cell in body[:SAMPLED_ROWS, position] if not is_blank(cell)]
        if is_blank(top[position]) or top[position] in options.missing_marks or not below:
            continue
        recurs = top[position] in body[:, position]
        if sum(map(looks_numeric, below)) > len(below) / 2 and (
            looks_numeric(top[position]) or not recurs
        ):
            over_numbers.append(top[position])
        elif recurs or len(set(below)) < len(below):
            over_text[top[position]] = recurs
    unique = [name for name, recurs in over_text.items() if not recurs]

    numbers = [cell for cell in over_numbers if looks_numeric(cell)]
    words = [cell for cell in over_numbers if not looks_numeric(cell)]
    heads_several = any(top.count(name) > 2 for name in unique)
    if heads_several or LABEL_NAMES & {name.lower() for name in unique + words}:
        return True
    if words:  # a few among numbers may be slips in a sample
        if unique or len(words) >= len(numbers) or _ascend(numbers):
            return True
    elif options.like:
        return tuple(top[: len(options.like.columns)]) == options.like.columns
    elif len(top) > 2 and top in (list(map(str, range(last + 1))), ["", *map(str, range(last))]):
        return True  # as pandas names columns
    elif len(unique) <= len(over_text) / 2 or (numbers and not _ascend(numbers)):
        return False
    elif not numbers and len(unique) == len(over_text):
        return True
    raise InputError(
        f"the first row ({listed(top)}) may be a header or a sample. "
        "Say which with `header: true` or `header: false`"
    )


def _ascend(cells: list[str]) -> bool:
    """As wavelengths or years in a header do."""
    ordered = sorted(set(cells), key=lambda cell: (len(cell), cell))
    return len(cells) > 2 and cells in (ordered, ordered[::-1])


def words_over_numbers(cells: np.ndarray, options: ReadOptions) -> int:
    """Count the first row's words above the last row's numbers; 0 if a number is among them."""
    above = [cell for cell, below in cells[[0, -1], :SAMPLED_COLUMNS].T if looks_numeric(below)]
    words = [cell for cell in above if not is_blank(cell) and cell not in options.missing_marks]
    return 0 if any(map(looks_numeric, words)) else len(words)


def are_units(names: list[str], cells: np.ndarray, options: ReadOptions) -> bool:
    """Whether the first row has no label, and words in place of numbers, or only dashes."""
    label = options.like.label_name if options.like else options.label
    labels = [i for i, n in enumerate(names) if label in (n, i) or n.lower() in LABEL_NAMES]
    if not all(is_blank(cell.strip("()[]")) for cell in cells[0, labels or [-1]]):
        return False
    return words_over_numbers(cells, options) > 0 or set(cells[0]) <= {"", "-"}
