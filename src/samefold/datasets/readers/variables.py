"""From the named arrays of a MAT, NPZ or HDF5 file to a Dataset: which hold labels and features.

A variable is an array, a sparse array, a list (a cell), a dict (a table) or None (unreadable).
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.parts import TRAIN_MARK, join_parts, mark_test_rows, pair_names
from samefold.datasets.readers.columns import Text, column_of
from samefold.datasets.readers.cube import labelled_pixels
from samefold.datasets.readers.labels import (
    LABEL_NAMES,
    ask_for_label,
    is_continuous,
    labels_of,
    settle_labels,
)
from samefold.datasets.readers.matrices import holds_samples, is_numeric, join_views
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.options import FOR_MATRICES, FOR_TABLES, ColumnKey, ReadOptions
from samefold.datasets.readers.table import Table, read_table
from samefold.errors import InputError, suggest

Variables = dict[str, Any]
LABELS = LABEL_NAMES | {"y", "gt", "truth", "truelabel", "truelabels", "groundtruth", "lab"}
FEATURES = {"fea", "x", "data", "features", "feature", "feat", "images", "views"}


def read_variables(variables: Variables, options: ReadOptions, matlab: bool = False) -> Dataset:
    options.allow("a file of arrays", *FOR_TABLES, "variables", "samples_in", "label_file")
    pairs = pair_names(variables)
    chosen_by_user = options.variables or options.label in pairs.values()
    has_parts = any(
        holds_samples(variables[n], None) and labels_of(variables[n]) is None for n in pairs
    )
    if chosen_by_user or not has_parts or (options.like and "parts" not in options.like.reading):
        return _read_part(variables, options, matlab)
    training = {name: value for name, value in variables.items() if name not in pairs.values()}
    train = _read_part(training, options, matlab)
    shared = training if "bands" in train.reading else {}  # one cube has a map for each part
    testing = shared | {name: variables[other] for name, other in pairs.items()}
    test = _read_part(testing, replace(options, like=options.like or train), matlab)
    if not any(test.y) and not options.like:
        return train.noting(f"Left out {listed(pairs.values())}, which come without labels.")
    test = settle_labels(replace(test, notes=()), lambda row: f"test sample {row + 1}", options)
    joined = join_parts(train, test).noting(f"They come from {listed(pairs.values())}.")
    return replace(joined, reading=joined.reading | {"parts": True})


def _read_part(variables: Variables, options: ReadOptions, matlab: bool) -> Dataset:
    for name in options.variables:
        _find(variables, name, "variables")
    if pixels := labelled_pixels(variables, options):
        dataset = _read_part(pixels, options.in_rows(), matlab=False)
        dataset = replace(dataset, reading=dataset.reading | {"bands": dataset.reading["width"]})
        return dataset.noting("The samples are a cube's pixels, without those labelled 0.")
    label = _choose_label(variables, options)
    if label is None and (table := _as_table(variables, options)):
        return read_table(table, options)
    options.allow(
        "matrices", *FOR_MATRICES, "label", "groups", "variables", "samples_in", "label_file"
    )
    if label is None and not options.like:
        unread = [name for name, value in variables.items() if value is None]
        hint = f". {listed(unread)} cannot be read; convert text with cellstr" if unread else ""
        raise InputError(
            f"no variable holds labels for the others ({_describe(variables)}). "
            f"Name it with `label`, or its file with `label_file`{hint}"
        )

    y = None if label is None else labels_of(variables[label])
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
        if (words := labels_of(variables[name])) is not None and len(words) == len(dataset.y):
            dataset = mark_test_rows(dataset, words, quoted(name))
    for name in map(str, options.extras):
        dataset = mark_test_rows(dataset, per_sample[name], quoted(name))
    return settle_labels(dataset, lambda row: f"sample {row + 1}", options)


def _choose_label(variables: Variables, options: ReadOptions) -> str | None:
    if options.like:
        name = options.like.label_name
        return name if labels_of(variables.get(name)) is not None else None
    if options.label is not None:
        if str(options.label) not in variables and _as_table(variables, options):
            return None
        name = _find(variables, options.label, "label")
        if labels_of(variables[name]) is None:
            raise InputError(
                f"{_describe({name: variables[name]})} is not a vector of labels. "
                "Save numbers or text (cellstr converts MATLAB's objects)"
            )
        return name

    taken = {*options.variables, *map(str, (options.groups, *options.carried))}
    vectors = {name: labels_of(value) for name, value in variables.items() if name not in taken}
    found = {name: y for name, y in vectors.items() if y is not None and len(y) > 1}
    named = {name: y for name, y in found.items() if _stem(name) in LABELS}
    candidates = named or {
        name: y
        for name, y in found.items()
        if not is_continuous(set(y), len(y))
        and any(holds_samples(value, len(y)) for k, value in variables.items() if k not in found)
    }
    if len({tuple(y) for y in candidates.values()}) > 1:
        raise ask_for_label(list(candidates), {name: Text.of(y) for name, y in candidates.items()})
    return next(iter(candidates), None)


def _choose_features(variables: Variables, n: int | None, options: ReadOptions) -> list[str]:
    if options.variables:
        return list(options.variables)
    if not variables:
        raise InputError("there is only one vector. Give the features, and this as `label_file`")
    trained = options.like.reading.get("variables", []) if options.like else []
    if trained and set(trained) <= set(variables):
        return trained
    fitting = [name for name, value in variables.items() if holds_samples(value, n)]
    matrices = [name for name in fitting if labels_of(variables[name]) is None] or fitting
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


def _per_sample(variables: Variables, name: ColumnKey, y: np.ndarray | None) -> np.ndarray:
    values = labels_of(variables[_find(variables, name, "groups")])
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
        header, arrays = list(value.dtype.names), [value[field] for field in value.dtype.names]
    elif isinstance(value, np.ndarray) and value.ndim == 2:
        arrays = list(value if options.samples_in == "columns" else value.T)
    elif not isinstance(value, dict):
        return None
    if isinstance(value, dict):
        header, columns = list(value), list(value.values())
    elif all(array.ndim == 1 and array.dtype.kind in "iufbUSO" for array in arrays):
        columns = [column_of(array) for array in arrays]
    else:
        return None
    if header and options.samples_in == "columns" and not options.like:
        raise InputError("`samples_in` does not apply to a table with named columns")
    if not columns or not (n := len(columns[0])):
        return None
    note = f"Read {quoted(names[0])} as a table of {n} samples (`samples_in`)."
    return Table(header, columns, np.arange(n) + 1, "sample", [note])


def _find(variables: Variables, name: ColumnKey, setting: str) -> str:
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
