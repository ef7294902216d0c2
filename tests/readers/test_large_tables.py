"""The first rows show a table's layout. What follows them must be read just as well."""

import numpy as np
import pytest

from samefold.datasets.readers import cells, grid
from samefold.datasets.readers.read import read_dataset
from samefold.errors import InputError

RNG = np.random.default_rng(0)
ROWS = [
    [f"S {i}", f"{RNG.normal():.3f}", str(RNG.integers(99)), ["up", "down"][i % 2], f"0{i % 3}"]
    for i in range(60)
]


def text(separator=",", late=None):
    """`late` changes a cell, as (column, text), below the rows that show the layout."""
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
    "blank rows": text() + ",,,,\n\n" + text(),
    "aligned": text("   ").replace("S ", "S"),
    "late word": text(late=(1, "high")),
    "late thousands": text(late=(2, '"1,200"')),
    "repeated header": text() + text(),
    "footnote": text() + "# by our lab\n",
    "total": text() + "Total,1.5,70,,4\n",
}
IRREGULAR = {
    "stray quote": text(late=(3, '"up')),
    "quote after a space": text(", ", late=(3, '"up"')),
    "cell of two lines": text(late=(3, '"up\ndown"')) + "S 60,0.5,7,up,\n",
    "one separator at the end": text(late=(4, "01,")),
    "further cell": text(late=(3, "up,up")),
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
    monkeypatch.setattr(grid, "SAMPLED_CELLS", 100)
    if form in REGULAR:
        monkeypatch.delattr(grid, "read_rows")  # the slow way, for uneven lines
    np.testing.assert_equal(outcome(), expected)


def test_lines_are_counted_past_a_cell_of_several(refusal, write):
    assert "line 63 has no label" in refusal(write(IRREGULAR["cell of two lines"]))


def test_a_late_thousand_among_decimal_commas(read, write, monkeypatch):
    monkeypatch.setattr(grid, "SAMPLED_CELLS", 100)
    content = text(";", late=(2, "1_500")).replace(".", ",").replace("_", ".")
    assert read(write(content)).X[49, 1] == 1500


def test_blocks_join_in_order(read, write, monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_BYTES", 0)
    X = RNG.normal(size=(5000, 2))
    lines = [f"{i},{p},{q},c{i // 2000}\r\n" for i, (p, q) in enumerate(X.tolist())]
    path = write("id,p,q,class\r\n" + "".join(lines))
    np.testing.assert_array_equal(read(path).X, X)
    np.testing.assert_array_equal(read(path, keep=["id"]).X[:, 1:], X)
    assert read(path).y.tolist() == [f"c{i // 2000}" for i in range(5000)]


def test_a_new_row_of_missing_values_is_no_blank_row(read, write):
    lines = [f"{p},{q}\n" for p, q in RNG.normal(size=(40, 2)).tolist()]
    labelled = [f"{'ab'[i % 2]},{line}" for i, line in enumerate(lines)]
    trained = read(write("class,p,q\n" + "".join(labelled)))
    new = read_dataset(write("p,q\n" + "".join(lines) + ",\nNA,NA\n1,2\n"), like=trained)
    np.testing.assert_array_equal(new.X[40:], [[np.nan, np.nan], [1, 2]])
