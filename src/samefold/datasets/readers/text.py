"""Text files, whose format shows in their content more reliably than in their name."""

import re
from pathlib import Path

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers import arff, delimited, libsvm, series
from samefold.datasets.readers.decoding import OPENING_BYTES, TextFile, as_string
from samefold.datasets.readers.options import FOR_GRIDS, FOR_MATRICES, FOR_TABLES, ReadOptions

SERIES = re.compile(r"(?im)^@(problemname|classlabel)\s")
ARFF = re.compile(r"(?im)^[ \t]*@(relation|attribute)\s")
LIBSVM = re.compile(r"(?m)^(?:[^\s:;]+)?(?:(?:^|[ \t]+)(?:\d+|qid):[-+.\deE]+)+[ \t]*(?:#.*)?$")
CONTENT_LINE = re.compile(r"(?m)^[ \t]*[^\s#]+[^\n]*[ \t,;]\S|^\d+:")


def read(path: Path, options: ReadOptions) -> Dataset:
    file = TextFile(path, options.encoding)
    opening = as_string(file.content[:OPENING_BYTES])
    if SERIES.search(opening):
        options.allow("a .ts file", *FOR_MATRICES, "encoding", "variables")
        dataset = series.parse(file.text(), options)
    elif ARFF.search(opening):
        options.allow("an ARFF file", *FOR_TABLES, "encoding")
        dataset = arff.parse(file.text(), options)
    elif 2 * len(LIBSVM.findall(opening)) > len(CONTENT_LINE.findall(opening)):
        options.allow("a LIBSVM file", *FOR_MATRICES, "encoding")
        dataset = libsvm.parse(file.text(), options)
    else:
        options.allow("a text table", *FOR_GRIDS, "encoding", "separator")
        dataset = delimited.parse(file.content, options)
    return dataset.noting(f"Decoded as {file.encoding} (`encoding`).") if file.encoding else dataset
