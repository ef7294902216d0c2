"""From the named arrays of a MAT, NPZ or HDF5 file to a Dataset: which hold labels and features.

A variable is an array, a sparse array, a list (a cell), a dict (a table) or None (unreadable).
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.parts import TRAIN_MARK, join_parts, mark_test_rows, pair_names
from samefold.datasets.readers.labels import LABEL_NAMES, is_continuous, settle_labels
from samefold.datasets.readers.matrices import holds_samples, is_numeric, join_views
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.numbers import as_text
from samefold.datasets.readers.options import Column, ReadOptions
from samefold.datasets.readers.table import Table, read_table
from samefold.errors import InputError, suggest

Variables = dict[str, Any]
LABELS = LABEL_NAMES | {"y", "gt", "truth", "truelabel", "truelabels", "groundtruth", "lab"}
FEATURES = {"fea", "x", "data", "features", "feature", "feat", "images", "views"}


def read_variables(variables: Variables, options: ReadOptions, matlab: bool = False) -> Dataset:
    pairs = pair_names(variables)
    chosen_by_user = options.variables or options.label in pairs.values()
    has_parts = any(
        holds_samples(variables[n], None) and _labels_of(variables[n]) is None for n in pairs
    )
    if chosen_by_user or not has_parts or (options.like and "parts" not in options.like.reading):
        return _read_part(variables, options, matlab)
    training = {name: value for name, value in variables.items() if name not in pairs.values()}
    train = _read_part(training, options, matlab)
    testing = {name: variables[other] for name, other in pairs.items()}
    test = _read_part(testing, replace(options, like=options.like or train), matlab)
    if not any(test.y) and not options.like:
        return train.noting(f"Left out {listed(pairs.values())}, which come without labels.")
    test = settle_labels(replace(test, notes=()), lambda row: f"test sample {row + 1}", options)
    joined = join_parts(train, test).noting(f"They come from {listed(pairs.values())}.")
    return replace(joined, reading=joined.reading | {"parts": True})


def _read_part(variables: Variables, options: ReadOptions, matlab: bool) -> Dataset:
    for name in options.variables:
        _find(variables, name, "variables")
    label = _choose_label(variables, options)
    if label is None and (table := _as_table(variables, options)):
        return read_table(table, options)
    if label is None and not options.like:
        unread = [name for name, value in variables.items() if value is None]
        hint = f". {listed(unread)} cannot be read; convert text with cellstr" if unread else ""
        raise InputError(
            f"no variable holds labels for the others ({_describe(variables)}). "
            f"Name it with `label`{hint}"
        )

    y = None if label is None else _labels_of(variables[label])
    per_sample = {
        str(name): _per_sample(variables, name, y)
        for name in (options.groups, *options.carried)
        if name is not None
    }
    others = {k: v for k, v in variables.items() if k != label and k not in per_sample}
    chosen = _choose_features(others, None if y is None else len(y), options)
    dataset = join_views({name: variables[name] for name in chosen}, y, options, matlab)

    notes = [f"The features are {_describe({n: variables[n] for n in chosen})} (`variables`)."]
    if label is not None:
        notes.append(f"The labels are {_describe({label: variables[label]})} (`label`).")
    if unused := [name for name in others if name not in chosen]:
        notes.append(f"Left out the variables {listed(unused)}.")
    dataset = replace(
        dataset,
        groups=per_sample.get(str(options.groups)),
        extras={str(name): per_sample[str(name)] for name in options.carried},
        label_name=label or "",
        notes=(*notes, *dataset.notes),
        reading=dataset.reading | {"variables": chosen},
    )
    for name in unused:
        if (words := _labels_of(variables[name])) is not None and len(words) == len(dataset.y):
            dataset = mark_test_rows(dataset, words, quoted(name))
    for name in map(str, options.extras):
        dataset = mark_test_rows(dataset, per_sample[name], quoted(name))
    return settle_labels(dataset, lambda row: f"sample {row + 1}", options)


def _choose_label(variables: Variables, options: ReadOptions) -> str | None:
    if options.like:
        name = options.like.label_name
        return name if _labels_of(variables.get(name)) is not None else None
    if options.label is not None:
        if str(options.label) not in variables and _as_table(variables, options):
            return None
        name = _find(variables, options.label, "label")
        if _labels_of(variables[name]) is None:
            raise InputError(
                f"{_describe({name: variables[name]})} is not a vector of labels. "
                "Save numbers or text (cellstr converts MATLAB's objects)"
            )
        return name

    taken = {*options.variables, *map(str, (options.groups, *options.carried))}
    vectors = {name: _labels_of(value) for name, value in variables.items() if name not in taken}
    found = {name: y for name, y in vectors.items() if y is not None and len(y) > 1}
    named = {name: y for name, y in found.items() if _stem(name) in LABELS}
    candidates = named or {
        name: y
        for name, y in found.items()
        if not is_continuous(y)
        and any(holds_samples(value, len(y)) for k, value in variables.items() if k not in found)
    }
    if len({tuple(y) for y in candidates.values()}) > 1:
        raise InputError(f"the labels may be any of {listed(candidates)}. Name them with `label`")
    return next(iter(candidates), None)


def _choose_features(variables: Variables, n: int | None, options: ReadOptions) -> list[str]:
    if options.variables:
        return list(options.variables)
    trained = options.like.reading.get("variables", []) if options.like else []
    if trained and set(trained) <= set(variables):
        return trained
    fitting = [name for name, value in variables.items() if holds_samples(value, n)]
    matrices = [name for name in fitting if _labels_of(variables[name]) is None] or fitting
    candidates = [name for name in fitting if _stem(name) in FEATURES] or matrices
    if n is not None:
        _refuse_uneven_views(variables, candidates, n)
    if not candidates:
        wanted = "features" if n is None else f"features for {n} labels"
        raise InputError(f"no variable holds {wanted} ({_describe(variables)})")
    if len({name.rstrip("0123456789") for name in candidates}) > 1:  # X1, X2, ... are views
        raise InputError(
            f"the features may be any of {listed(candidates)}. "
            "Name one with `variables`, or several as views"
        )
    return sorted(candidates, key=lambda name: (len(name), name))


def _refuse_uneven_views(variables: Variables, chosen: list[str], n: int) -> None:
    """Name a view that does not fit the labels, when others of its cell or series do."""
    series = {name.rstrip("0123456789") for name in chosen if name[-1].isdigit()}
    views = {k: v for k, v in variables.items() if k.rstrip("0123456789") in series - {k}}
    for name, cell in variables.items():
        if not chosen and isinstance(cell, list) and any(holds_samples(v, n) for v in cell):
            views |= {f"{name}{position}": view for position, view in enumerate(cell, 1)}
    for name, view in views.items():
        if is_numeric(view) and not holds_samples(view, n):
            raise InputError(f"the view {_describe({name: view})}, does not fit the {n} labels")


def _labels_of(value: Any) -> np.ndarray | None:
    """Text for each sample: from a vector, a cell of copies of one, or a one-hot matrix."""
    if isinstance(value, list):
        copies = [_labels_of(cell) for cell in value]
        distinct = {None if copy is None else tuple(copy) for copy in copies}
        return copies[0] if len(distinct) == 1 else None
    if hasattr(value, "toarray") and min(value.shape) == 1:
        value = value.toarray()
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "iufbUSO" or not value.size:
        return None
    if value.size == max(value.shape, default=0):
        return as_text(value.ravel().astype(int) if value.dtype == bool else value.ravel())
    if value.ndim == 2 and is_numeric(value):
        hot = value if value.shape[0] >= value.shape[1] else value.T
        if ((hot == 1).sum(axis=1) == 1).all() and np.isin(hot, (-1, 0, 1)).all():
            return as_text(hot.argmax(axis=1) + 1)
    return None


def _per_sample(variables: Variables, name: Column, y: np.ndarray | None) -> np.ndarray:
    values = _labels_of(variables[_find(variables, name, "groups")])
    if values is None or y is None or len(values) != len(y):
        raise InputError(f"{quoted(name)} does not hold one value for each label")
    return values.astype(str)


def _as_table(variables: Variables, options: ReadOptions) -> Table | None:
    """A file's only matrix or table, which must then have the label among its columns."""
    if options.like and "names" not in options.like.reading:
        return None
    names = list(options.variables) or [
        name
        for name, value in variables.items()
        if value is None or isinstance(value, dict | list) or np.prod(value.shape) > 1
    ]
    if len(names) != 1:
        return None
    value, header = variables[names[0]], None
    if isinstance(value, np.ndarray) and value.dtype.names and value.ndim == 1:
        value = {field: value[field] for field in value.dtype.names}
    if isinstance(value, dict):
        header, columns = list(value), list(value.values())
    elif isinstance(value, np.ndarray) and value.ndim == 2:
        columns = list(value if options.samples_in == "columns" else value.T)
    else:
        return None
    if not columns or any(c.ndim != 1 or c.dtype.kind not in "iufbUSO" for c in columns):
        return None
    cells = [column.astype(float) if is_numeric(column) else as_text(column) for column in columns]
    note = f"Read {quoted(names[0])} as a table of {len(cells[0])} samples (`samples_in`)."
    return Table(header, cells, np.arange(len(cells[0])) + 1, "sample", [note])


def _find(variables: Variables, name: Column, setting: str) -> str:
    if str(name) not in variables:
        hint = suggest(name, variables)
        raise InputError(f"`{setting}` names {quoted(name)}, which is not a variable. {hint}")
    return str(name)


def _stem(name: str) -> str:
    """The name without the struct or group that holds it, and without a mark of training."""
    last = re.split(r"[./]", name)[-1].lower().replace("_", "")
    return last if last in LABELS else TRAIN_MARK.sub("", last, count=1)


def _describe(variables: Variables) -> str:
    def size(value: Any) -> str:
        if isinstance(value, list):
            return f"a cell of {len(value)}"
        return "×".join(map(str, getattr(value, "shape", ()))) or "no array"

    described = [f"{quoted(name)}, {size(value)}" for name, value in variables.items()]
    return "; ".join(described[:8]) or "there are none"
