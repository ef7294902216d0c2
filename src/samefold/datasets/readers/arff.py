"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re

import arff
import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import parsing
from samefold.datasets.readers.numbers import as_text
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.table import Table, read_table
from samefold.errors import InputError

ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*"""
# What Weka and KEEL accept and liac-arff does not. It would also round `integer` values.
DIALECTS = {
    ATTRIBUTE + r"(integer|real|numeric)\b.*": r"@attribute \1 numeric",
    ATTRIBUTE + r"date\b.*": r"@attribute \1 string",
    ATTRIBUTE + r"(\{.*\}).*": r"@attribute \1 \2",
    r"(?im)^[ \t]*@relation\b.*": "@relation data",
    r"(?im)^[ \t]*@(in|out)puts?\b.*": "",
}


def parse(text: str, options: ReadOptions) -> Dataset:
    for pattern, standard in DIALECTS.items():
        text = re.sub(pattern, standard, text)
    with parsing("this ARFF file"):
        try:
            content = arff.loads(text)
        except arff.ArffException as error:
            problem = str(error)[:160].rstrip(".")
            raise InputError(f"this ARFF file is damaged or truncated: {problem}") from None
    if not content["data"]:
        raise InputError("there are no rows after @data")

    names, kinds = zip(*content["attributes"], strict=True)
    cells = [
        column.astype(float) if kind == "NUMERIC" else as_text(column)
        for kind, column in zip(kinds, np.array(content["data"], dtype=object).T, strict=True)
    ]
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    places = [number for number, line in lines if line and line[0] != "%"][-len(cells[0]) :]
    nominal = [position for position, kind in enumerate(kinds) if isinstance(kind, list)]
    table = Table(list(names), cells, np.array(places), "line", ["Read as ARFF."], nominal)
    return read_table(table, options)
