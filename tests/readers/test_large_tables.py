"""PyArrow reads large tables. It must give what reading them line by line gives."""

import numpy as np
import pytest

from samefold.datasets.readers import decoding, delimited
from samefold.errors import InputError

RNG = np.random.default_rng(0)
ROWS = [
    [f"S {i}", f"{RNG.normal():.3f}", str(RNG.integers(99)), ["up", "down"][i % 2], f"0{i % 3}"]
    for i in range(60)
]


def text(separator=",", late=None):
    """`late` changes a cell, as (column, text), below the lines that show the layout."""
    rows = [["name", "p", "q", "way", "class"], *map(list, ROWS)]
    if late:
        rows[50][late[0]] = late[1]
    return "".join(separator.join(row) + "\n" for row in rows)


REGULAR = {
    "plain": text(),
    "decimal commas": text(";").replace(".", ","),
    "crlf and a title": "Trial 7\r\n\r\n" + text("\t").replace("\n", "\r\n"),
    "separator at the end": text().replace("\n", ",\n"),
    "padded": text(", "),
    "quoted": text(late=(3, '"up, then down"')),
    "late blank": text(late=(1, "N/A")),
    "late fraction": text(late=(2, "2.5")),
    "late class": text(late=(4, "NA")),
    "no label": text(late=(4, "")),
    "infinite": text(late=(1, "inf")),
    "not ascii": text(late=(3, "größer als üblich")),
    "blank rows": text() + ",,,,\n\n",
}
IRREGULAR = {
    "late word": text(late=(1, "high")),
    "late thousands": text(late=(2, '"1,200"')),
    "stray quote": text(late=(3, '"up')),
    "further cell": text(late=(3, "up,up")),
    "repeated header": text() + text(),
    "footnote": text() + "# by our lab,,,,\n",
    "total": text() + "Total,1.5,70,,4\n",
    "cut": text()[:-9],
}


@pytest.mark.parametrize("form", REGULAR | IRREGULAR)
def test_size_does_not_change_the_reading(form, read, write, monkeypatch):
    path = write((REGULAR | IRREGULAR)[form])

    def outcome():
        try:
            dataset = read(path)
        except InputError as error:
            return str(error)
        return dataset.X, dataset.y, dataset.columns, dataset.categories, dataset.notes

    expected = outcome()
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
    monkeypatch.setattr(decoding, "OPENING_CHARACTERS", 300)
    if form in REGULAR:
        monkeypatch.delattr(decoding.TextFile, "text")  # which reading line by line needs
    np.testing.assert_equal(outcome(), expected)
