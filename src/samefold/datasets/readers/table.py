"""From named columns to a Dataset: which is the label, and which are features."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.parts import mark_test_rows, words_for_test
from samefold.datasets.readers.identifiers import ID_NAME, names_rows, numbers_rows
from samefold.datasets.readers.labels import LABEL_NAMES, choose_label, settle_labels
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.numbers import BLANKS, WITH_UNIT, as_text, find_decimal, to_numbers
from samefold.datasets.readers.options import Column, ReadOptions
from samefold.errors import InputError, suggest

FEW_CATEGORIES = 10


@dataclass
class Table:
    header: list[str] | None
    cells: list[np.ndarray]  # a column each, of numbers or of Python strings
    places: np.ndarray  # each row's number in the file
    unit: str  # what those numbers count: "line" or "row"
    notes: list[str] = field(default_factory=list)
    nominal: list[int] = field(default_factory=list)  # columns that the file declares categorical

    def place(self, row: int) -> str:
        return f"{self.unit} {self.places[row]}"

    def columns(self) -> dict[str, np.ndarray]:
        """By name. A nameless column goes by its position, and a repeated name gets it added."""
        columns: dict[str, np.ndarray] = {}
        for position, cells in enumerate(self.cells):
            name = (self.header and self.header[position]) or str(position)
            while name in columns:
                name = f"{name}.{position}"
            columns[name] = cells
        return columns


def find_column(wanted: Column, names: list[str], setting: str) -> str:
    if str(wanted) in names:
        return str(wanted)
    if not isinstance(wanted, int):
        hint = suggest(wanted, names)
        raise InputError(f"`{setting}` names {quoted(wanted)}, which is not a column. {hint}")
    if not -len(names) <= wanted < len(names):
        raise InputError(f"`{setting}` is {wanted}, but columns run from 0 to {len(names) - 1}")
    return names[wanted]


def read_table(table: Table, options: ReadOptions) -> Dataset:
    if options.like:
        return _read_like(table, options.like, options)
    columns = table.columns()
    names, notes = list(columns), list(table.notes)

    def find(setting: str, wanted: Iterable[Column | None]) -> list[str]:
        return [find_column(one, names, setting) for one in wanted if one is not None]

    label, groups = find("label", [options.label]), find("groups", [options.groups])
    extras = [find_column(wanted, names, key) for wanted, key in options.carried.items()]
    dropped = find("drop", options.drop)
    categorical = {*find("categorical", options.categorical), *(names[i] for i in table.nominal)}
    kept = {*find("keep", options.keep), *find("categorical", options.categorical)}
    used = {*label, *groups, *dropped, *kept}
    splits = [n for n in names if n not in used and _names_parts(columns[n])]
    set_aside = {*label, *groups, *extras, *dropped, *splits}
    free = {name: cells for name, cells in columns.items() if name not in set_aside}
    if dropped:
        notes.append(f"Left out {listed(dropped)}, as asked.")

    decimal = options.decimal or find_decimal(list(free.values()), None)
    if decimal == "comma":
        notes.append("Numbers have decimal commas (`decimal`).")
    parsed = {name: _parse(cells, decimal, options) for name, cells in free.items()}
    for name in [name for name in free if name not in kept and name.lower() not in LABEL_NAMES]:
        if reason := _why_no_feature(name, free[name], *parsed[name], name == names[0]):
            notes.append(f"Left out column {quoted(name)}, which {reason} (`keep`).")
            del free[name]
    if len(free) < 2 - len(label):
        left_out = [note for note in notes if note.startswith("Left out")]
        hint = "Check `separator`" if len(names) == 1 else " ".join(left_out)
        raise InputError(f"a label and at least one feature column are needed. {hint}".strip())
    if not label:
        chosen, reason = choose_label(free)
        notes.append(f"The label is column {quoted(chosen)}, {reason} (`label`).")
        label = [chosen]
        del free[chosen]

    X, categories = np.empty((len(table.places), len(free))), {}
    for position, (name, cells) in enumerate(free.items()):
        values, words = parsed[name]
        if name in categorical or _is_categorical(cells, values, words):
            text = _categories_of(cells, options)
            categories[position] = tuple(sorted(set(text) - {""}))
            X[:, position] = _encode(text, categories[position])
        else:
            X[:, position] = _require_numbers(table, name, cells, values, words)
        if ID_NAME.fullmatch(name) and name not in kept:
            notes.append(
                f"Column {quoted(name)} is a feature; it may belong in `groups` or `drop`."
            )
    dataset = Dataset(
        X,
        as_text(columns[label[0]]),
        columns=tuple(free),
        categories=categories,
        groups=as_text(columns[groups[0]]).astype(str) if groups else None,
        extras={
            str(wanted): as_text(columns[name]).astype(str)
            for wanted, name in zip(options.carried, extras, strict=True)
        },
        label_name=label[0],
        vouched=tuple(position for position, name in enumerate(free) if name in kept),
        notes=tuple(notes),
        reading={"names": names, "header": bool(table.header), "decimal": decimal},
    )
    for name in splits:
        dataset = mark_test_rows(dataset, columns[name], quoted(name))
    return settle_labels(dataset, table.place, options)


def _names_parts(cells: np.ndarray) -> bool:
    return cells.dtype.kind == "O" and bool(words_for_test(cells))


def _read_like(table: Table, like: Dataset, options: ReadOptions) -> Dataset:
    """The columns of `like`, with its categories."""
    columns, notes = table.columns(), list(table.notes)
    wanted = list(like.columns) or [str(position) for position in range(like.X.shape[1])]
    if not (table.header and like.reading.get("header", bool(like.columns))):
        columns = dict(
            zip(_names_by_position(len(columns), wanted, like), table.cells, strict=True)
        )
        notes.append("Columns are matched by position.")
    if absent := [name for name in wanted if name not in columns]:
        raise InputError(f"the model needs the column {listed(absent)}, which this file lacks")

    usual = like.reading.get("decimal")
    decimal = options.decimal or find_decimal([columns[name] for name in wanted], usual)
    X = np.empty((len(table.places), len(wanted)))
    categories = {}
    for position, name in enumerate(wanted):
        cells = columns[name]
        if position in like.categories:
            text = _categories_of(cells, options)
            unseen = sorted(set(text) - {"", *like.categories[position]})
            categories[position] = (*like.categories[position], *unseen)
            X[:, position] = _encode(text, categories[position])
            if unseen:
                notes.append(f"The model never saw {listed(unseen)} in column {quoted(name)}.")
        else:
            X[:, position] = _require_numbers(table, name, cells, *_parse(cells, decimal, options))
    y = as_text(columns.get(like.label_name, np.full(len(X), "")))
    extras = {
        name: as_text(cells).astype(str)
        for name, cells in columns.items()
        if name not in wanted and ID_NAME.fullmatch(name)
    }

    def text_of(column: Column, setting: str) -> np.ndarray:
        name = find_column(column, like.reading.get("names", wanted), setting)
        return as_text(columns[find_column(name, list(columns), setting)]).astype(str)

    dataset = Dataset(
        X,
        y,
        categories=categories,
        groups=None if options.groups is None else text_of(options.groups, "groups"),
        extras=extras | {str(c): text_of(c, key) for c, key in options.carried.items()},
        label_name=like.label_name,
        notes=tuple(notes),
    )
    return settle_labels(dataset, table.place, options)


def _names_by_position(count: int, wanted: list[str], like: Dataset) -> list[str]:
    """The columns of the training file: all, all but the label, or just the features."""
    every = like.reading.get("names", wanted)
    for names in (every, [name for name in every if name != like.label_name], wanted):
        if len(names) == count:
            return names
    raise InputError(f"there are {count} columns, and the model needs {len(wanted)} features")


def _parse(cells: np.ndarray, decimal: str, options: ReadOptions) -> tuple[np.ndarray, np.ndarray]:
    values, words = to_numbers(cells, decimal)
    if options.missing:
        marks = as_text(np.array(options.missing, dtype=object))
        marked = np.isin(as_text(cells), marks) | np.isin(values, to_numbers(marks, "point")[0])
        values, words = np.where(marked, np.nan, values), words & ~marked
    return values, words


def _why_no_feature(
    name: str, cells: np.ndarray, values: np.ndarray, words: np.ndarray, is_first: bool
) -> str | None:
    if not words.any():
        if np.isnan(values).all() and not any(as_text(cells)):
            return "is empty"
        return "only numbers the rows" if numbers_rows(values, name, is_first) else None
    if names_rows(cells) and (ID_NAME.fullmatch(name) or not _mostly_numbers(cells, values, words)):
        return "only names the rows"
    return None


def _mostly_numbers(cells: np.ndarray, values: np.ndarray, words: np.ndarray) -> bool:
    with_units = sum(bool(WITH_UNIT.fullmatch(cell)) for cell in cells[words])
    return (~np.isnan(values)).sum() + with_units >= words.sum() - with_units


def _is_categorical(cells: np.ndarray, values: np.ndarray, words: np.ndarray) -> bool:
    """Words; or a few values, such as 2, 4 and more, of which the words recur."""
    if not words.any():
        return False
    few = len(set(cells)) <= FEW_CATEGORIES and words.sum() >= 2 * len(set(cells[words]))
    return few or not _mostly_numbers(cells, values, words)


def _require_numbers(
    table: Table, name: str, cells: np.ndarray, values: np.ndarray, words: np.ndarray
) -> np.ndarray:
    if (infinite := np.isinf(values)).any():
        place = table.place(int(infinite.argmax()))
        raise InputError(f"{place}, column {quoted(name)} holds an infinite value")
    if words.any():
        row = int(words.argmax())
        raise InputError(
            f"{table.place(row)}, column {quoted(name)}: {quoted(cells[row])} is not a number. "
            "Correct it, list it under `missing`, or name the column in `categorical` or `drop`"
        )
    return values


def _categories_of(cells: np.ndarray, options: ReadOptions) -> list[str]:
    blanks = BLANKS | {str(mark).lower() for mark in options.missing}
    return ["" if cell.lower() in blanks else cell for cell in as_text(cells)]


def _encode(text: list[str], categories: tuple[str, ...]) -> list[float]:
    """Positions in `categories`. An unknown one comes after them all."""
    codes = {"": np.nan} | {category: code for code, category in enumerate(categories)}
    return [codes.get(cell, len(categories)) for cell in text]
