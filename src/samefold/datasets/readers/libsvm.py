"""LIBSVM's lines of `label index:value ...`."""

import io
from bisect import bisect
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.labels import settle_labels
from samefold.datasets.readers.matrices import leave_out_columns
from samefold.datasets.readers.messages import quoted
from samefold.datasets.readers.numbers import NUMBER, cell_text
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError
from samefold.limits import MAX_COLUMNS


def parse(text: str, options: ReadOptions) -> Dataset:
    if options.carried:
        raise InputError("a LIBSVM file has no named columns for `order` or a split")
    labels, places, rows = [], [], []
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.partition("#")[0].split():
            labels.append("" if ":" in words[0] else words.pop(0))
            places.append(number)
            rows.append(" ".join(words))
            if "," in labels[-1]:
                raise InputError(
                    f"line {number} has the labels {quoted(labels[-1])}: this is a multi-label "
                    "file, and Samefold needs one class for each sample"
                )
    if isinstance(loaded := _load(rows), str):
        row = bisect(range(len(rows)), False, key=lambda n: isinstance(_load(rows[: n + 1]), str))
        raise InputError(f"line {places[row]} is not index:value with rising indices ({loaded})")

    X, queries = loaded
    like = options.like.reading if options.like else {}
    first = like.get("first_index", 1) if options.like else int(X.indices.min(initial=1))
    X = X[:, first:]
    if options.like:  # the model gives no weight to a feature that it never saw
        X.resize(len(labels), like.get("width", options.like.X.shape[1]))
    # Models in format 1 know their classes as typed, such as +1.
    if like.get("labels_by_value", not options.like):
        labels = [cell_text(float(y)) if NUMBER.fullmatch(y) else y for y in labels]
    has_groups = len(queries) == len(labels) and like.get("qid", len(set(queries)) > 1)
    dataset = Dataset(
        X.toarray() if X.nnz > X.shape[0] * X.shape[1] / 2 else X,
        np.array(labels),
        groups=queries.astype(str) if has_groups else None,
        label_name="label",
        notes=("Read as LIBSVM, with qid as the groups." if has_groups else "Read as LIBSVM.",),
        reading={"first_index": first, "labels_by_value": True, "qid": has_groups},
    )
    dataset = leave_out_columns(dataset, options)
    return settle_labels(dataset, lambda row: f"line {places[row]}", options)


def _load(rows: list[str]) -> tuple[Any, np.ndarray] | str:
    """The features and the query IDs, or what is wrong with the rows."""
    from scipy.sparse import csr_array  # both are slow to import
    from sklearn.datasets import load_svmlight_file

    content = io.BytesIO("".join(f"0 {row}\n" for row in rows).encode())
    try:
        X, _, queries = load_svmlight_file(content, zero_based=True, query_id=True)
    except (ValueError, OverflowError) as error:
        return str(error)[:100].rstrip(".")
    return (csr_array(X), queries) if X.shape[1] <= MAX_COLUMNS else "an index is too large"
