"""LIBSVM's lines of `label index:value ...`."""

import numpy as np
from scipy.sparse import csr_array

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.labels import settle_labels
from samefold.datasets.readers.matrices import leave_out_columns
from samefold.datasets.readers.messages import quoted
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError
from samefold.limits import MAX_COLUMNS


def parse(text: str, options: ReadOptions) -> Dataset:
    if options.groups is not None or options.carried or options.label is not None:
        raise InputError("a LIBSVM file has no named columns for `label`, `groups` or a split")
    labels, places, indices, values, ends = [], [], [], [], [0]
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.partition("#")[0].split():
            labels.append("" if ":" in words[0] else words.pop(0))
            row = _parse_pairs(words, number)
            indices += list(row)
            values += list(row.values())
            ends.append(len(values))
            places.append(number)

    like = options.like
    first = like.reading.get("first_index", 1) if like else min(1, min(indices, default=1))
    X = csr_array((values, indices, ends), shape=(len(labels), max(indices, default=0) + 1))
    X = X[:, first:]
    if like:  # the model gives no weight to a feature that it never saw
        X.resize(len(labels), like.reading.get("width", like.X.shape[1]))
    X.sort_indices()
    dataset = Dataset(
        X.toarray() if X.nnz > X.shape[0] * X.shape[1] / 2 else X,
        np.array(labels),
        label_name="label",
        notes=("Read as LIBSVM.",),
        reading={"first_index": first},
    )
    dataset = leave_out_columns(dataset, options)
    return settle_labels(dataset, lambda row: f"line {places[row]}", options)


def _parse_pairs(words: list[str], line: int) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words:
        index, _, value = word.partition(":")
        if index == "qid":
            continue
        try:
            column, number = int(index), float(value)
        except ValueError:
            raise InputError(f"line {line}: {quoted(word)} is not index:value") from None
        if column in row or not 0 <= column <= MAX_COLUMNS:
            raise InputError(
                f"line {line}: index {column} is repeated, or not from 0 to {MAX_COLUMNS:,}"
            )
        row[column] = number
    return row
