"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.cells import Types, read_rows
from samefold.datasets.readers.columns import Column, Text
from samefold.datasets.readers.labels import LABEL_NAMES
from samefold.datasets.readers.messages import listed, parsing, quoted
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table, read_table
from samefold.errors import InputError

# As in Weka, commas and white space both separate values, and % starts a comment.
TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")
NUMERIC = ("numeric", "real", "integer")
Attributes = dict[str, list[str] | None]  # a nominal attribute's values, by its name


def parse(text: str, options: ReadOptions) -> Dataset:
    attributes: Attributes = {}
    rows: dict[int, list[str]] = {}  # the tokens, by line
    is_numeric, outputs, notes = [], [], ["Read as ARFF."]
    for number, line in enumerate(text.replace("<null>", "?").split("\n"), 1):
        tokens = _tokens(line)
        match [tokens[0].lower(), *tokens[1:]] if tokens else []:
            case ["@attribute", name, kind, *values]:
                if kind.lower() == "relational" or name in attributes:
                    raise InputError(f"the attribute {quoted(name)} is relational or repeated")
                attributes[name] = values[:-1] if kind == "{" else None
                is_numeric.append(kind.lower().startswith(NUMERIC))
            case ["@output" | "@outputs", *names]:
                outputs = names
            case [_, *_] if not line.lstrip().startswith("@") or rows:
                if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                    tokens, notes[1:] = tokens[:-3], ["The instance weights are not used."]
                rows[number] = tokens
    if not rows or not attributes:
        raise InputError("there are no attributes, or no rows after @data")
    if options.label is None and outputs:
        if len(outputs) > 1:
            raise InputError(f"the outputs are {listed(outputs)}. Choose one with `label`")
        options = replace(options, label=outputs[0])
        notes.append(f"The label is column {quoted(outputs[0])}, as @outputs says (`label`).")
    names = list(attributes)
    cells = [_cells(tokens, len(names), line) for line, tokens in rows.items()]
    sparse = [row for row in cells if isinstance(row, dict)]
    if len(sparse) == len(rows):
        has_label = options.label is not None or any(n.lower() in LABEL_NAMES for n in names)
        columns = _sparse_columns(sparse, attributes, [] if has_label else names[:1] + names[-2:])
    else:
        unset = dict(enumerate(values[0] if values else "0" for values in attributes.values()))
        full = [row if isinstance(row, list) else (unset | row).values() for row in cells]
        columns = read_rows(full, Types(is_numeric, {"?"}))
    columns = [_as_declared(c, *item) for c, item in zip(columns, attributes.items(), strict=True)]
    return read_table(Table(names, columns, np.array(list(rows)), "line", notes), options)


def _tokens(line: str) -> list[str]:
    if not any(sign in line for sign in "'\"%{}"):  # the usual case, and far quicker
        return line.replace(",", " ").split()
    return [_unquote(token) for token in TOKEN.findall(line) if token[0] != "%"]


def _unquote(token: str) -> str:
    if token[0] in "'\"" and token[0] == token[-1]:
        return re.sub(r"\\(.)", r"\1", token[1:-1]).strip()
    return token


def _cells(tokens: list[str], width: int, line: int) -> list[str] | dict[int, str]:
    """A row's values. A sparse row has them by position, without zeros and first nominal values."""
    if tokens[0] != "{":
        if len(tokens) != width:
            raise InputError(f"line {line} has {len(tokens)} values for {width} attributes")
        return tokens
    with parsing(f"line {line}"):
        cells = dict(zip(map(int, tokens[1:-1:2]), tokens[2:-1:2], strict=True))
        if tokens[-1] != "}" or not all(0 <= position < width for position in cells):
            raise ValueError("a brace is missing, or an index is beyond the attributes")
        return cells


def _as_declared(column: Column, name: str, values: list[str] | None) -> Column:
    if values is None or not isinstance(column, Text):
        return column
    if strays := sorted(set(column.levels) - {*values, "?"}):
        raise InputError(f"{quoted(name)} holds {listed(strays)}, which it does not declare")
    return replace(column, nominal=True)


def _sparse_columns(
    rows: list[dict[int, str]], attributes: Attributes, dense: list[str]
) -> list[Column]:
    """Numbers stay sparse, except in the columns named in `dense`, which may be the label."""
    from scipy.sparse import csc_array  # slow to import

    stored: list[dict[int, str]] = [{} for _ in attributes]  # each column's cells, by row
    for row, cells in enumerate(rows):
        for position, cell in cells.items():
            stored[position][row] = cell
    columns: list[Column] = []
    for (name, values), cells in zip(attributes.items(), stored, strict=True):
        is_binary = values == ["0", "1"] and set(cells.values()) <= {"0", "1", "?"}
        if (values is None or is_binary) and name not in dense:
            with suppress(ValueError):  # a string attribute stays text
                numbers = np.array([cell.replace("?", "nan") for cell in cells.values()], float)
                entries = numbers, np.array(list(cells), int), [0, len(cells)]
                columns.append(csc_array(entries, shape=(len(rows), 1)))
                continue
        full = np.full(len(rows), values[0] if values else "0", object)
        full[list(cells)] = list(cells.values())
        columns.append(Text.of(full))
    return columns
