"""Turning matrices, stacks of images and cells of views into rows of samples."""

from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.datasets.readers.columns import numbers_rows
from samefold.datasets.readers.messages import listed, quoted
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import find_column
from samefold.errors import InputError
from samefold.limits import MAX_COLUMNS, require_memory


def is_numeric(value: Any) -> bool:
    return hasattr(value, "dtype") and value.dtype.kind in "iufbc"


def holds_samples(value: Any, n: int | None) -> bool:
    """Whether a variable could hold the features of `n` samples, or of any number."""
    if isinstance(value, list):
        each = None if _is_cell_of_samples(value, n) else n
        return bool(value) and all(is_numeric(v) and holds_samples(v, each) for v in value)
    if not is_numeric(value) or not 1 <= value.ndim <= 4 or 0 in value.shape:
        return False
    return max(value.shape) > 1 if n is None else n in (value.shape[0], value.shape[-1])


def join_views(
    variables: dict[str, Any], y: np.ndarray | None, options: ReadOptions, matlab: bool
) -> Dataset:
    views = _views_of(variables, None if y is None else len(y), options.like)
    blocks, notes, samples_in = [], [], []
    for position, (name, value) in enumerate(views.items()):
        if y is None:
            assert options.like
            along = _orient_like(name, value, position, options.like, options)
        else:
            along = _orient(name, value, len(y), position, options)
        if options.samples_in not in (None, along) and len(views) == 1 and not options.like:
            raise InputError(
                f"`samples_in` does not apply: the labels fit the {along} of {quoted(name)}"
            )
        if along == "columns":
            value = value.T if value.ndim == 2 else np.moveaxis(value, -1, 0)
            notes.append(f"The samples of {quoted(name)} run along its last axis.")
        samples_in.append(along)
        blocks.append(value)
    if len({block.shape[0] for block in blocks}) > 1:
        raise InputError(f"the views {listed(views)} differ in their number of samples")

    image_shape = None
    if len(blocks) == 1 and blocks[0].ndim > 2:
        blocks = [_channels_last(blocks[0], next(iter(views)))]
        image_shape = blocks[0].shape[1:]
    blocks = [block.reshape(block.shape[0], -1) if block.ndim > 2 else block for block in blocks]
    X = _side_by_side(blocks)
    widths = {name: int(block.shape[1]) for name, block in zip(views, blocks, strict=True)}
    dataset = Dataset(
        X,
        np.full(X.shape[0], "") if y is None else y,
        views=widths if len(widths) > 1 else {},
        image_shape=image_shape,
        notes=tuple(notes),
        reading={"samples_in": samples_in, "widths": list(widths.values()), "matlab": matlab},
    )
    dataset = leave_out_columns(dataset, options)
    square = isqrt(width := dataset.X.shape[1]) ** 2 == width
    return replace(dataset, column_major=matlab and square and len(views) == 1 and not image_shape)


def leave_out_columns(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Those in `drop`, by position, and those that only number the rows."""
    width, like = dataset.X.shape[1], options.like
    dataset = replace(dataset, X=options.blank_out(dataset.X))
    if like:
        left_out = like.reading.get("left_out", []) if width == like.reading.get("width") else []
    else:
        names = [str(position) for position in range(width)] if options.drop or options.keep else []
        left_out = [int(find_column(column, names, "drop")) for column in options.drop]
        kept = [int(find_column(column, names, "keep")) for column in options.keep]
        if counters := [column for column in _counters(dataset) if column not in kept + left_out]:
            note = f"Left out column {listed(counters)}, which only numbers the rows (`keep`)."
            dataset, left_out = dataset.noting(note), left_out + counters
        vouched = tuple(column - sum(gone < column for gone in set(left_out)) for column in kept)
        dataset = replace(dataset, vouched=vouched)
    dataset = replace(dataset, reading=dataset.reading | {"width": width, "left_out": left_out})
    if not left_out:
        return dataset
    remaining = np.delete(np.arange(width), left_out)
    view_of = np.repeat(list(dataset.views) or [""], dataset.widths)[remaining]
    views = {name: int((view_of == name).sum()) for name in dataset.views if name in view_of}
    return replace(dataset, X=dataset.X[:, remaining], views=views, image_shape=None)


def _counters(dataset: Dataset) -> list[int]:
    X = dataset.X
    if dataset.is_sparse or dataset.image_shape or X.dtype.kind in "cb":
        return []
    with np.errstate(invalid="ignore", over="ignore"):
        spans = X.max(axis=0).astype(float) - X.min(axis=0)
    suspects = np.flatnonzero(spans == len(X) - 1).tolist()
    return [column for column in suspects if numbers_rows(X[:, column].astype(float))]


def _is_cell_of_samples(cell: list[Any], n: int | None) -> bool:
    shapes = {getattr(value, "shape", None) for value in cell}
    dense = all(isinstance(value, np.ndarray) for value in cell)
    return len(cell) == n and dense and len(shapes) == 1


def _views_of(variables: dict[str, Any], n: int | None, like: Dataset | None) -> dict[str, Matrix]:
    views = {}
    for name, value in variables.items():
        is_cell = isinstance(value, list)
        if n is None and is_cell and like and not like.views and len(value) > 1:
            n = len(value)
        if not holds_samples(value, n):
            raise InputError(f"{quoted(name)} does not hold numbers for {n or 'any'} samples")
        if not is_cell:
            views[name] = value[:, None] if value.ndim == 1 else value
        elif _is_cell_of_samples(value, n):
            views[name] = np.stack([np.atleast_1d(np.squeeze(sample)) for sample in value])
        else:
            views |= {f"{name}{position}": view for position, view in enumerate(value, 1)}
    return views


def _orient(name: str, value: Matrix, n: int, position: int, options: ReadOptions) -> str:
    """Where the samples lie, going by the number of labels."""
    in_rows, in_columns = value.shape[0] == n, value.shape[-1] == n
    if in_rows != in_columns:
        return "rows" if in_rows else "columns"
    if options.like:
        return _orient_like(name, value, position, options.like, options)
    if not options.samples_in:
        raise InputError(
            f"{quoted(name)} is {'×'.join(map(str, value.shape))}, so the {n} labels fit its rows "
            "and its columns. Say which with `samples_in: rows` or `samples_in: columns`"
        )
    return options.samples_in


def _orient_like(
    name: str, value: Matrix, position: int, like: Dataset, options: ReadOptions
) -> str:
    """Where the samples lie, going by the size of the samples that a model was trained on."""
    widths = like.reading.get("widths", like.widths)
    if position >= len(widths):
        raise InputError(f"there are more views than the model's {len(widths)}")
    size = np.prod(value.shape)
    in_rows, in_columns = (size // value.shape[axis] == widths[position] for axis in (0, -1))
    if in_rows != in_columns:
        return "rows" if in_rows else "columns"
    trained = like.reading.get("samples_in", ["rows"] * len(widths))
    return options.samples_in or trained[position]


def _channels_last(stack: np.ndarray, name: str) -> np.ndarray:
    if stack.ndim == 3:
        return stack
    if stack.shape[3] not in (1, 3):
        stack = np.moveaxis(stack, 1, 3)
    if stack.shape[3] not in (1, 3):
        raise InputError(f"{quoted(name)} has four axes, but none with 1 or 3 colour channels")
    return stack[..., 0] if stack.shape[3] == 1 else stack


def _side_by_side(blocks: list[Matrix]) -> Matrix:
    """Whole numbers keep their type, which tells an image's bit depth."""
    if (width := sum(block.shape[1] for block in blocks)) > MAX_COLUMNS:
        raise InputError(f"there are {width:,} columns; the limit is {MAX_COLUMNS:,}")
    if all(isinstance(block, np.ndarray) for block in blocks):
        require_memory(8 * len(blocks[0]) * width, "holding the features")
        return np.ascontiguousarray(blocks[0] if len(blocks) == 1 else np.hstack(blocks))
    from scipy.sparse import csr_array, hstack  # slow to import

    return hstack([csr_array(block) for block in blocks], format="csr")
