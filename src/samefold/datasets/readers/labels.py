"""Telling labels from measurements."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.columns import Column, Text, text_of
from samefold.datasets.readers.messages import MOST_LISTED, listed, quoted
from samefold.datasets.readers.numbers import BLANKS, as_text, looks_numeric, to_numbers
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError

LABEL_NAMES = frozenset(
    {"class", "classes", "label", "labels", "target", "targets", "gnd", "类别", "标签", "分类"}
)
WEAKER_NAMES = frozenset({"y", "diagnosis", "species", "outcome"})
FEW_CLASSES, MANY_CLASSES = 10, 20


class UncertainLabel(InputError):
    """The user must name the label. `candidates` are columns that could be it, likeliest first."""

    candidates: list[str]


def is_continuous(classes: Iterable[str], n: int) -> bool:
    """Whether the different labels of `n` rows are numbers too varied to be classes."""
    distinct = np.array(sorted(classes), dtype=object)
    values, words = to_numbers(distinct, "comma" if "," in "".join(distinct) else "point")
    return not words.any() and _too_varied(values[np.isfinite(values)], n)


def _too_varied(distinct: np.ndarray, n: int) -> bool:
    mostly_single = len(distinct) > max(3, n / 2)
    if (distinct % 1).any():
        return mostly_single or len(distinct) > MANY_CLASSES
    # Whole numbers that count up may be many people.
    return mostly_single and len(distinct) > 10 and np.ptp(distinct) > 2 * len(distinct)


def choose_label(columns: Mapping[str, Column]) -> tuple[str, str]:
    """The label among parsed columns, and the reason: its name, or its place at an end of the
    table if no other column is as plausible."""
    if usual := [name for name in columns if name.lower() in LABEL_NAMES]:
        return _only(usual, columns), "going by its name"
    first, last = next(iter(columns)), list(columns)[-1]
    counts = {name: n for name, column in columns.items() if (n := _count_classes(column))}
    coordinates = ("y", "Y") if {"x", "X"} & set(columns) else ()
    weaker = [
        n for n in counts if n.lower() in WEAKER_NAMES and (n == last or n not in coordinates)
    ]
    if weaker:
        return _only(weaker, columns), "going by its name"
    if not counts:
        text = text_of(columns[last])
        if len(text.levels) == 1:
            return last, "the last"  # refused later, as a single class
        flaw = "names the rows" if isinstance(columns[last], Text) else "is continuous"
        raise InputError(
            f"no column seems to hold classes, and the label {quoted(last)} {flaw}: it has "
            f"{len(text.levels)} different values in {len(text.codes)} rows. Name the classes "
            "with `label`, or set `samples_in: columns` if each column is a sample"
        )

    words = [name for name in counts if isinstance(columns[name], Text)]
    # Where a format declares its categories, the other columns are measurements.
    whole = [] if any(columns[name].nominal for name in words) else list(counts)
    end = last if last in counts else first
    most = {first: max(counts.get(end, MANY_CLASSES), FEW_CLASSES)}
    rivals = [
        name
        for name in whole
        if name not in words
        and counts[name] <= most.get(name, counts.get(end, MANY_CLASSES))
        and not np.nansum(columns[name] % 1)
    ]
    plausible = {end, *words, *rivals} & set(counts)
    if plausible == {last} or list(counts) == [first]:
        return end, "the last" if end == last else "as no other can hold classes"
    # Custom puts the label last, or else first, and few classes are commoner than many.
    leads = counts.get(first) == 2 or words == [first]
    ends = {first: -2 if leads else 0, last: -1}
    likely = [name for name in counts if name in plausible or not plausible]
    raise ask_for_label(sorted(likely, key=lambda n: (ends.get(n, 1), counts[n])), columns)


def _only(named: list[str], columns: Mapping[str, Column]) -> str:
    if len(named) > 1:
        raise ask_for_label(named, columns)
    return named[0]


def _count_classes(column: Column) -> int:
    """The number of classes in a parsed column; 0 if it is unlikely to hold any."""
    if isinstance(column, Text):
        count, n = len(set(column.levels) - {"", "?"}), len(column.codes)
    elif not isinstance(column, np.ndarray):
        return 0
    elif float(column[0]) % 1 > 0 and len(set(column[:50].tolist())) > 2 * MANY_CLASSES:
        return 0  # spares sorting each column of measurements
    else:
        filled, n = column[np.isfinite(column)], len(column)
        count = len(distinct := np.unique(filled).astype(float))
        if _too_varied(distinct, n) or ((distinct % 1).any() and count > min(5, len(filled) / 2)):
            return 0
    return count if 1 < count <= max(3, n / 2) else 0


def ask_for_label(candidates: list[str], columns: Mapping[str, Column]) -> UncertainLabel:
    lines = []
    for name in candidates[:MOST_LISTED]:
        text = text_of(columns[name])
        counts = [
            f"{quoted(level)}: {n}" for level, n in zip(text.levels, text.counts, strict=True)
        ]
        more = f", ... ({len(counts)} values)" if len(counts) > 3 else ""
        lines.append(f"  {quoted(name)} with {', '.join(counts[:3])}{more}")
    if (others := len(candidates) - MOST_LISTED) > 0:
        lines.append(f"  and {others} more. If each column is a sample, set `samples_in: columns`")
    question = UncertainLabel(
        "\n".join(["which is the label? It could be", *lines, "Name it with `label`"])
    )
    question.candidates = candidates
    return question


def labels_of(value: Any) -> np.ndarray | None:
    """Text for each sample: from a vector, a cell of copies of one, or a one-hot matrix."""
    if isinstance(value, list):
        copies = [labels_of(cell) for cell in value]
        distinct = {None if copy is None else tuple(copy) for copy in copies}
        return copies[0] if len(distinct) == 1 else None
    if hasattr(value, "toarray") and min(value.shape) == 1:
        value = value.toarray()
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "iufbUSO" or not value.size:
        return None
    if value.size == max(value.shape, default=0):
        return as_text(value.ravel().astype(int) if value.dtype == bool else value.ravel())
    if value.ndim == 2 and value.dtype.kind in "iufb":
        hot = value if value.shape[0] >= value.shape[1] else value.T
        if ((hot == 1).sum(axis=1) == 1).all() and np.isin(hot, (-1, 0, 1)).all():
            return as_text(hot.argmax(axis=1) + 1)
    return None


def settle_labels(dataset: Dataset, place: Callable[[int], str], options: ReadOptions) -> Dataset:
    """Refuse or drop rows without a label, and point out labels that may be slips."""
    classes = dataset.classes
    words = [label for label in classes if label and not looks_numeric(label)]
    among_numbers = ["nan", "-", "--", "."] if len(classes) > 2 else ["nan"]
    not_a_number = words if len(words) == 1 and words[0].lower() in among_numbers else []
    marks = {"", "?", *not_a_number, *options.missing_marks}
    unlabelled = np.isin(dataset.y, np.array([mark for mark in classes if mark in marks], str))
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
        classes = dataset.classes
    if dataset.groups is not None and (dataset.groups == "").any():
        row = np.flatnonzero(~unlabelled)[(dataset.groups == "").argmax()]
        raise InputError(f"{place(int(row))} has no group in {quoted(options.groups)}")

    spellings: dict[str, list[str]] = {}
    for label in classes:
        spellings.setdefault(plain_spelling(label), []).append(label)
        if label.lower() in BLANKS:
            dataset = dataset.noting(f"The label {quoted(label)} counts as a class (`missing`).")
    for alike in spellings.values():
        if len(alike) > 1:
            dataset = dataset.noting(f"The labels {listed(alike)} count as different classes.")
    return dataset


def plain_spelling(label: str) -> str:
    return normalize("NFKC", label).casefold().removesuffix(".0").removesuffix(".")
