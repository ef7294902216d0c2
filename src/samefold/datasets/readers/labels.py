"""Telling labels from measurements."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.numbers import BLANKS, as_text, is_blank, looks_numeric, to_numbers
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError

LABEL_NAMES = frozenset(
    {"class", "classes", "label", "labels", "target", "targets", "gnd", "类别", "标签", "分类"}
)
WEAKER_NAMES = frozenset({"y", "diagnosis", "species", "outcome"})


def is_continuous(labels: np.ndarray) -> bool:
    """Numbers too varied to be classes. Whole numbers that count up may still be many people."""
    distinct = np.array(sorted(set(labels.tolist())), dtype=object)
    values, words = to_numbers(distinct, "comma" if "," in "".join(distinct) else "point")
    values = values[np.isfinite(values)]
    if words.any() or len(values) <= 3:
        return False
    mostly_single = len(values) > len(labels) / 2
    if (values % 1 != 0).any():
        return mostly_single or len(values) > 20
    return mostly_single and len(values) > 10 and np.ptp(values) > 2 * len(values)


def choose_label(columns: Mapping[str, np.ndarray]) -> tuple[str, str]:
    """The label's column and the reason: its name or else, as is the custom, its last place."""
    for names in (LABEL_NAMES, WEAKER_NAMES):
        named = [name for name in columns if name.lower() in names]
        if names is WEAKER_NAMES:
            named = [name for name in named if _count_classes(columns[name])]
        if len(named) > 1:
            raise InputError(f"the label may be any of {listed(named)}. Name it with `label`")
        if named:
            return named[0], "going by its name"

    first, last = next(iter(columns)), list(columns)[-1]
    n_first, n_last = _count_classes(columns[first]), _count_classes(columns[last])
    if not n_last:
        if not (others := [name for name in columns if _count_classes(columns[name])]):
            return last, "the last"
        cells = as_text(columns[last])
        found = "is continuous" if is_continuous(cells) else "has too many values for classes"
        if len(set(cells)) == 1:
            found = f"has a single class, {quoted(cells[0])}"
        raise InputError(
            f"the last column, {quoted(last)}, {found}. "
            f"Name the label with `label`; it could be {listed(others)}"
        )
    # A last column without a name, or named like x16, may be just one more feature.
    rival = n_first and (
        not _is_numeric(columns[first]) or (n_first < n_last and last[-1].isdigit())
    )
    if rival and n_last > 2 and _is_numeric(columns[last]):
        raise InputError(
            f"the label may be the first column, {quoted(first)} ({n_first} values), or the "
            f"last, {quoted(last)} ({n_last} values). Name it with `label`"
        )
    return last, "the last"


def settle_labels(dataset: Dataset, place: Callable[[int], str], options: ReadOptions) -> Dataset:
    """Refuse or drop rows without a label, and point out labels that may be slips."""
    words = [label for label in dataset.classes if label and not looks_numeric(label)]
    not_a_number = words if [word.lower() for word in words] == ["nan"] else []
    unlabelled = np.isin(dataset.y, ["", "?", *not_a_number, *map(str, options.missing)])
    if options.like:
        return replace(dataset, y=np.where(unlabelled, "", dataset.y))
    if unlabelled.any():
        if not options.drop_unlabelled:
            raise InputError(
                f"{place(int(unlabelled.argmax()))} has no label in {quoted(dataset.label_name)} "
                f"({unlabelled.sum()} such in all). Fill it in, or set `drop_unlabelled`"
            )
        note = f"Left out {unlabelled.sum()} rows without a label."
        dataset = dataset.take(np.flatnonzero(~unlabelled)).noting(note)
    if dataset.groups is not None and (dataset.groups == "").any():
        row = np.flatnonzero(~unlabelled)[(dataset.groups == "").argmax()]
        raise InputError(f"{place(int(row))} has no group in {quoted(options.groups)}")

    spellings: dict[str, list[str]] = {}
    for label in dataset.classes:
        spellings.setdefault(plain_spelling(label), []).append(label)
        if label.lower() in BLANKS:
            dataset = dataset.noting(f"The label {quoted(label)} counts as a class (`missing`).")
    for alike in spellings.values():
        if len(alike) > 1:
            dataset = dataset.noting(f"The labels {listed(alike)} count as different classes.")
    return dataset


def plain_spelling(label: str) -> str:
    return normalize("NFKC", label).casefold().removesuffix(".0").removesuffix(".")


def _count_classes(column: np.ndarray) -> int:
    """0 if the column is unlikely to hold classes."""
    cells = as_text(column)
    count = len(set(cells) - {"", "?"})
    plausible = 1 < count <= max(3, len(cells) / 2) and not is_continuous(cells)
    return count if plausible else 0


def _is_numeric(column: np.ndarray) -> bool:
    return all(looks_numeric(cell) or is_blank(cell) for cell in set(as_text(column)))
