"""From named columns to a Dataset: which is the label, and which are features."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.datasets.parts import mark_test_rows, words_for_test
from samefold.datasets.readers.columns import (
    ID_NAME,
    Column,
    Text,
    cells_of,
    is_categorical,
    parse,
    text_of,
    why_no_feature,
)
from samefold.datasets.readers.labels import LABEL_NAMES, choose_label, settle_labels
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.numbers import BLANKS, find_decimal
from samefold.datasets.readers.options import ColumnKey, ReadOptions
from samefold.errors import InputError, suggest
from samefold.limits import machine_cores

BLOCK_ROWS = 4096  # copied together, so that they stay in the cache


@dataclass
class Table:
    header: list[str] | None
    columns: list[Column]
    places: np.ndarray  # each row's number in the file
    unit: str  # what those numbers count: "line", "row" or "sample"
    notes: list[str] = field(default_factory=list)
    decimal: str | None = None  # the mark of the columns that are numbers already
    numbers: np.ndarray | None = None  # a matrix of just those columns, if they are views of one

    def place(self, row: int) -> str:
        return f"{self.unit} {self.places[row]}"

    def by_name(self) -> dict[str, Column]:
        """A nameless column goes by its position, and a repeated name gets it added."""
        named: dict[str, Column] = {}
        for position, column in enumerate(self.columns):
            name = (self.header and self.header[position]) or str(position)
            while name in named:
                name = f"{name}.{position}"
            named[name] = column
        return named


def find_column(wanted: ColumnKey, names: list[str], setting: str) -> str:
    if str(wanted) in names:
        return str(wanted)
    if not isinstance(wanted, int):
        hint = suggest(wanted, names)
        raise InputError(f"`{setting}` names {quoted(wanted)}, which is not a column. {hint}")
    if not -len(names) <= wanted < len(names):
        raise InputError(f"`{setting}` is {wanted}, but columns run from 0 to {len(names) - 1}")
    return names[wanted]


def read_table(table: Table, options: ReadOptions) -> Dataset:
    like = options.like
    columns = _line_up(table, like) if like else table.by_name()
    names = like.reading.get("names", list(columns)) if like else list(columns)

    def find(wanted: ColumnKey, setting: str) -> str:
        return find_column(find_column(wanted, names, setting), list(columns), setting)

    groups = None if options.groups is None else find(options.groups, "groups")
    extras = {str(wanted): find(wanted, setting) for wanted, setting in options.carried.items()}
    if like:
        dataset = _read_like(table, columns, like, options)
    else:
        dataset = _read_anew(table, columns, {groups, *extras.values()}, options)
    dataset = replace(
        dataset,
        groups=None if groups is None else cells_of(columns[groups]),
        extras=dataset.extras | {key: cells_of(columns[name]) for key, name in extras.items()},
    )
    return settle_labels(dataset, table.place, options)


def _read_anew(
    table: Table, columns: dict[str, Column], set_aside: set[str | None], options: ReadOptions
) -> Dataset:
    names, notes = list(columns), table.notes

    def find(setting: str, wanted: Iterable[ColumnKey | None]) -> list[str]:
        return [find_column(one, names, setting) for one in wanted if one is not None]

    label, dropped = find("label", [options.label]), find("drop", options.drop)
    categorical = set(find("categorical", options.categorical))
    kept = {*find("keep", options.keep), *categorical}
    texts = {name: c for name, c in columns.items() if isinstance(c, Text) and name not in kept}
    splits = [n for n, c in texts.items() if n not in label + dropped and words_for_test(c.levels)]
    set_aside = {*set_aside, *label, *dropped, *splits}
    if dropped:
        notes.append(f"Left out {listed(dropped)}, as asked.")

    free = {name: column for name, column in columns.items() if name not in set_aside}
    decimal = options.decimal or table.decimal or decimal_of(free.values(), None)
    if decimal == "comma":
        notes.append("Numbers have decimal commas (`decimal`).")
    free = {name: parse(column, decimal, options) for name, column in free.items()}
    for name in [name for name in free if name not in kept and name.lower() not in LABEL_NAMES]:
        if reason := why_no_feature(name, free[name], name == names[0]):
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

    categories = {}
    for position, name in enumerate(free):
        if name in categorical or is_categorical(free[name]):
            free[name], categories[position] = _encode(columns[name], (), options)
        if name not in kept and ID_NAME.fullmatch(name):
            notes.append(
                f"Column {quoted(name)} is a feature; it may belong in `groups` or `drop`."
            )
    dataset = Dataset(
        _matrix(table, free, categories, options),
        cells_of(columns[label[0]]),
        columns=tuple(free),
        categories=categories,
        label_name=label[0],
        vouched=tuple(position for position, name in enumerate(free) if name in kept),
        notes=tuple(notes),
        reading={"names": names, "header": bool(table.header), "decimal": decimal},
    )
    for name in splits:
        dataset = mark_test_rows(dataset, cells_of(columns[name]), quoted(name))
    return dataset


def _read_like(
    table: Table, columns: dict[str, Column], like: Dataset, options: ReadOptions
) -> Dataset:
    """Take the features of `like`. Categories that it lacks are numbered after its own."""
    if absent := [name for name in _features_of(like) if name not in columns]:
        raise InputError(f"the model needs the column {listed(absent)}, which this file lacks")
    features, categories = {name: columns[name] for name in _features_of(like)}, {}
    usual = like.reading.get("decimal")
    decimal = options.decimal or table.decimal or decimal_of(features.values(), usual)
    for position, name in enumerate(features):
        if (known := like.categories.get(position)) is not None:
            features[name], categories[position] = _encode(columns[name], known, options)
            if unseen := categories[position][len(known) :]:
                table.notes.append(
                    f"The model never saw {listed(unseen)} in column {quoted(name)}."
                )
        elif isinstance(column := columns[name], Text):
            features[name] = parse(replace(column, nominal=False), decimal, options)
    ids = [name for name in columns if name not in features and ID_NAME.fullmatch(name)]
    return Dataset(
        _matrix(table, features, categories, options),
        cells_of(columns.get(like.label_name, np.full(len(table.places), np.nan))),
        categories=categories,
        extras={name: cells_of(columns[name]) for name in ids},
        label_name=like.label_name,
        notes=tuple(table.notes),
    )


def _features_of(like: Dataset) -> list[str]:
    return list(like.columns) or [str(position) for position in range(like.X.shape[1])]


def _line_up(table: Table, like: Dataset) -> dict[str, Column]:
    """Without names, a file has all columns of the training file, all but the label, or just
    the features."""
    if table.header and like.reading.get("header", bool(like.columns)):
        return table.by_name()
    table.notes.append("Columns are matched by position.")
    features, count = _features_of(like), len(table.columns)
    every = like.reading.get("names", features)
    for names in (every, [name for name in every if name != like.label_name], features):
        if len(names) == count:
            return dict(zip(names, table.columns, strict=True))
    raise InputError(f"there are {count} columns, and the model needs {len(features)} features")


def decimal_of(columns: Iterable[Column], usual: str | None) -> str:
    return find_decimal([column.levels for column in columns if isinstance(column, Text)], usual)


def _encode(
    column: Column, known: tuple[str, ...], options: ReadOptions
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Return each cell's position among the categories, and those: `known`, then any others."""
    text, blanks = text_of(column), BLANKS | {mark.lower() for mark in options.missing_marks}
    found = {level for level in text.levels if level.lower() not in blanks}
    categories = (*known, *sorted(found - set(known)))
    codes = {category: code for code, category in enumerate(categories)}
    return np.array([codes.get(level, np.nan) for level in text.levels])[text.codes], categories


def _matrix(
    table: Table, features: dict[str, Column], categorical: Iterable[int], options: ReadOptions
) -> Matrix:
    for name, column in features.items():
        if isinstance(column, Text):
            row = int(column.is_word[column.codes].argmax())
            raise InputError(
                f"{table.place(row)}, column {quoted(name)}: "
                f"{quoted(column.levels[column.codes[row]])} is not a number. Correct it, list it "
                "under `missing`, or name the column in `categorical` or `drop`"
            )
    vectors = [id(column) for column in table.columns if isinstance(column, np.ndarray)]
    if table.numbers is not None and vectors == list(map(id, features.values())):
        X = table.numbers
    elif all(isinstance(column, np.ndarray) for column in features.values()):
        X = np.empty((len(table.places), len(features)))

        def fill(start: int) -> None:
            rows = slice(start, start + BLOCK_ROWS)
            np.stack([column[rows] for column in features.values()], axis=1, out=X[rows])

        with ThreadPoolExecutor(machine_cores()) as threads:
            list(threads.map(fill, range(0, len(X), BLOCK_ROWS)))
    else:
        from scipy.sparse import csc_array, hstack  # slow to import

        X = hstack([csc_array(c.reshape(-1, 1)) for c in features.values()], dtype=float).tocsr()
    if np.isinf(X if isinstance(X, np.ndarray) else X.data).any():
        row, position = (found[0] for found in (abs(X) == np.inf).nonzero())
        name = list(features)[position]
        raise InputError(f"{table.place(row)}, column {quoted(name)} holds an infinite value")
    return options.blank_out(X, spared=list(categorical))
