"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.labels import LABEL_NAMES
from samefold.datasets.readers.messages import listed, parsing, quoted
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table, read_table
from samefold.errors import InputError

# As in Weka, commas and white space both separate values, and % starts a comment.
TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")
Attributes = dict[str, list[str] | None]  # a nominal attribute's values, by its name


def parse(text: str, options: ReadOptions) -> Dataset:
    attributes: Attributes = {}
    rows: dict[int, list[str]] = {}  # the tokens, by line
    outputs, notes = [], ["Read as ARFF."]
    for number, line in enumerate(text.split("\n"), 1):
        tokens = [token for token in TOKEN.findall(line) if token[0] != "%"]
        match [tokens[0].lower(), *tokens[1:]] if tokens else []:
            case ["@attribute", name, kind, *values]:
                if kind.lower() == "relational" or _unquote(name) in attributes:
                    raise InputError(f"the attribute {quoted(name)} is relational or repeated")
                attributes[_unquote(name)] = (
                    list(map(_unquote, values[:-1])) if kind == "{" else None
                )
            case ["@output" | "@outputs", *names]:
                outputs = list(map(_unquote, names))
            case [first, *_] if not first.startswith("@") or rows:
                is_weighted = len(tokens) > 3 and tokens[-3] == "{"
                rows[number] = tokens[:-3] if is_weighted else tokens
                if is_weighted and len(notes) == 1:
                    notes.append("The instance weights are not used.")
    if not rows or not attributes:
        raise InputError("there are no attributes, or no rows after @data")
    if options.label is None and outputs:
        if len(outputs) > 1:
            raise InputError(f"the outputs are {listed(outputs)}. Choose one with `label`")
        options = replace(options, label=outputs[0])
        notes.append(f"The label is column {quoted(outputs[0])}, as @outputs says (`label`).")
    has_label = options.label is not None or any(n.lower() in LABEL_NAMES for n in attributes)
    names = list(attributes)
    columns = _columns(rows, attributes, dense=[] if has_label else names[:1] + names[-2:])
    return read_table(Table(names, columns, np.array(list(rows)), "line", notes), options)


def _unquote(token: str) -> str:
    if token[0] in "'\"" and token[0] == token[-1]:
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    return token


def _cells(tokens: list[str], width: int, line: int) -> dict[int, str]:
    """A row's values by position. A sparse row leaves out zeros and first nominal values."""
    with parsing(f"line {line}"):
        if tokens[0] != "{":
            if len(tokens) != width:
                raise ValueError(f"it has {len(tokens)} values for {width} attributes")
            return dict(enumerate(map(_unquote, tokens)))
        cells = dict(zip(map(int, tokens[1:-1:2]), map(_unquote, tokens[2:-1:2]), strict=True))
        if tokens[-1] != "}" or not all(0 <= position < width for position in cells):
            raise ValueError("a brace is missing, or an index is beyond the attributes")
        return cells


def _columns(rows: dict[int, list[str]], attributes: Attributes, dense: list[str]) -> list[Column]:
    """Sparse rows give sparse columns, except those in `dense`, which may be the label."""
    stored: list[dict[int, str]] = [{} for _ in attributes]  # each column's cells, by row
    for row, (line, tokens) in enumerate(rows.items()):
        for position, cell in _cells(tokens, len(attributes), line).items():
            stored[position][row] = "?" if cell == "<null>" else cell
    is_sparse = all(tokens[0] == "{" for tokens in rows.values())
    columns: list[Column] = []
    for (name, values), cells in zip(attributes.items(), stored, strict=True):
        if values and (strays := set(cells.values()) - {*values, "?"}):
            raise InputError(
                f"{quoted(name)} holds {listed(sorted(strays))}, which it does not declare"
            )
        if is_sparse and values in (None, ["0", "1"]) and name not in dense:
            with suppress(ValueError):  # a string attribute stays text
                columns.append(_sparse_column(cells, len(rows)))
                continue
        full = np.full(len(rows), values[0] if values else "0", object)
        full[list(cells)] = list(cells.values())
        columns.append(Text.of(full, nominal=values is not None))
    return columns


def _sparse_column(cells: dict[int, str], length: int) -> Column:
    from scipy.sparse import csc_array  # slow to import

    numbers = np.array([float(cell.replace("?", "nan")) for cell in cells.values()])
    return csc_array((numbers, np.array(list(cells), int), [0, len(cells)]), shape=(length, 1))
