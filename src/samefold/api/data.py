"""Arrays, sparse matrices and data frames as a Dataset, under the rules that files are read by."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy import sparse

from samefold.datasets.dataset import Dataset
from samefold.datasets.ordering import NONE, ROWS, settle_order
from samefold.datasets.parts import join_parts
from samefold.datasets.prepare import finish_dataset
from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.labels import settle_labels
from samefold.datasets.readers.numbers import as_text, cell_text
from samefold.datasets.readers.options import ColumnKey, ReadOptions
from samefold.datasets.readers.pixels import settle_images
from samefold.datasets.readers.table import Table, find_column, read_table
from samefold.errors import InputError
from samefold.settings.data import DatasetSettings

GIVEN_ROW = "row as given"  # in `Dataset.extras`, as rows may be left out
N_GIVEN = "n_given"  # in `Dataset.reading`: the number of rows before that
TEXT_LABELS = "text_labels"  # in `Dataset.reading`: y held text, though it may look like numbers
NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


def make_dataset(
    X: Any,
    y: Any,
    groups: Any,
    times: Any,
    test: Any,
    settings: DatasetSettings,
    split_column: ColumnKey | None,
) -> Dataset:
    """Build the dataset. `test` is (X, y) or (X, y, groups)."""
    options = ReadOptions(
        **settings.read_options(), extras=[] if split_column is None else [split_column]
    )
    try:
        dataset = read_rows(X, y, options, groups)
        if test is not None:
            if not isinstance(test, tuple | list) or len(test) not in (2, 3):
                raise InputError("`test` must be (X_test, y_test)")
            test_groups = test[2] if len(test) == 3 else None
            if groups is not None and test_groups is None:
                raise InputError("with `groups`, `test` must be (X_test, y_test, groups_test)")
            tested = read_rows(test[0], test[1], replace(options, like=dataset), test_groups)
            tested = settle_labels(tested, lambda row: f"test row {row + 1}", options)
            dataset = join_parts(dataset, tested)
        options = replace(options, colour=len(dataset.image_shape or ()) == 3)
        dataset = settle_order(settle_images(dataset, options), options.order)
        if times is not None:
            timed = (
                X if test is None and isinstance(X, pd.DataFrame) else dataset.X
            )  # test rows have their times too
            extras = dataset.extras | {"order": _as_column(times, "order", timed)}
            dataset = settle_order(replace(dataset, extras=extras), "order")
    except InputError as error:
        raise InputError(f"{str(error).rstrip('.')}.") from None
    dataset = replace(
        dataset,
        extras=dataset.extras | {GIVEN_ROW: np.arange(len(dataset.y))},
        reading=dataset.reading
        | {
            "settings": settings.model_dump(include={"missing", "resize"}),
            N_GIVEN: len(dataset.y),
            TEXT_LABELS: infer_dtype(np.asarray(y).ravel()) == "string",
        },
    )
    finish = settings.model_dump(include={"views", "resize", "min_class_size", "max_rows"})
    return finish_dataset(dataset, "X and y", **finish)


def read_rows(X: Any, y: Any, options: ReadOptions, groups: Any = None) -> Dataset:
    """Read X, matching it with `options.like` if that is set. There, y may be None."""
    if isinstance(X, pd.Series):
        X = X.to_frame()
    if not (isinstance(X, pd.DataFrame) or sparse.issparse(X)):
        X = _as_array(X)
    n_rows = X.shape[0]
    unlabelled = y is None and options.like
    labels = np.full(n_rows, "", object) if unlabelled else _as_column(y, "y", X)

    has_categories = options.like and options.like.categories
    roles = options.drop or options.categorical or options.groups or options.extras
    has_time_column = options.order not in (None, ROWS, NONE)
    names_columns = roles or has_time_column or options.missing or has_categories
    if isinstance(X, pd.DataFrame):
        dataset = _read_frame(X, labels, options, named=True)
    elif sparse.issparse(X):
        if names_columns:
            raise InputError("a sparse matrix has no categories, and no columns to name")
        dataset = Dataset(sparse.csr_array(X, copy=True), labels, label_name="y")
        dataset.X.sum_duplicates()
        names = [str(position) for position in range(X.shape[1])] if options.keep else []
        kept = [int(find_column(column, names, "keep")) for column in options.keep]
        dataset = replace(dataset, vouched=tuple(kept))
    elif X.ndim == 2 and (names_columns or options.keep or X.dtype.kind not in "biufc"):
        dataset = _read_frame(pd.DataFrame(X), labels, options, named=False)
    elif X.dtype.kind in "biufc":
        image_shape = X.shape[1:] if X.ndim > 2 else None
        rows = np.ascontiguousarray(X).reshape(n_rows, -1)
        dataset = Dataset(rows, labels, image_shape=image_shape, label_name="y")
    else:
        raise InputError("images must hold numbers")
    if groups is not None:
        dataset = replace(dataset, groups=_as_column(groups, "groups", X).astype(str))
        options = replace(options, groups="groups")
    return settle_labels(dataset, lambda row: f"row {row + 1}", options)


def _as_array(X: Any) -> np.ndarray:
    try:
        array = X.filled(np.nan) if np.ma.is_masked(X) and X.dtype.kind == "f" else np.asarray(X)
    except ValueError:
        raise InputError("the rows of X differ in length") from None
    if array.ndim == 4 and array.shape[3] == 1:
        array = array[..., 0]
    if not (array.ndim in (2, 3) or (array.ndim == 4 and array.shape[3] == 3)) or not array.size:
        raise InputError(
            f"X has the shape {array.shape}. Give samples × features, "
            "or images as samples × height × width, with 3 colours last if they have them"
        )
    return array


def _as_column(values: Any, name: str, X: Any) -> np.ndarray:
    """Return a text for each row of X, empty where the value is missing."""
    array = np.asarray(values)
    if array.shape not in ((X.shape[0],), (X.shape[0], 1)):
        raise InputError(f"{name} has the shape {array.shape}, and X has {X.shape[0]} rows")
    if isinstance(X, pd.DataFrame) and isinstance(values, pd.Series | pd.DataFrame):
        is_reordered = not X.index.equals(values.index) and set(X.index) == set(values.index)
        if is_reordered:
            raise InputError(
                f"X and {name} have the same index in different orders. Give {name}.loc[X.index] "
                f"to match them by index, or {name}.to_numpy() to match them by position"
            )
    array = array.ravel()
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "s")
    if array.dtype.kind in "OM":
        missing, array = pd.isna(array), array.astype(object)
        array[missing] = None
    return as_text(array)


def _read_frame(frame: pd.DataFrame, y: np.ndarray, options: ReadOptions, named: bool) -> Dataset:
    header = [str(name) for name in frame.columns]
    has_names = named and not isinstance(frame.columns, pd.RangeIndex)
    table = Table(
        header=header if has_names else None,
        columns=[_column(series) for _, series in frame.items()],
        places=np.arange(1, len(frame) + 1),
        unit="row",
    )
    if options.like:
        return replace(read_table(table, options), y=y)
    label = "y"
    while label in header:
        label += "_"
    table = replace(table, header=[*header, label], columns=[*table.columns, Text.of(y)])
    dataset = read_table(table, replace(options, label=label))
    return replace(dataset, reading=dataset.reading | {"header": has_names})


def _column(column: pd.Series) -> Column:
    """Return numbers, or else the text that a CSV file of the column would hold."""
    if infer_dtype(column) in NUMERIC:
        return column.mask(column.isna(), np.nan).to_numpy(float, na_value=np.nan)
    texts = ["" if pd.isna(value) is True else cell_text(value) for value in column.tolist()]
    return Text.of(np.array(texts, object), nominal=column.dtype == "category")
