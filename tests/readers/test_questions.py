"""When the label is taken, when it is asked for, and which options a file refuses."""

import shlex
import sys

import numpy as np
import pytest
from scipy.io import savemat

from samefold.cli.app import main

RNG = np.random.default_rng(0)
N = 60
MEASURED = {name: RNG.normal(size=N).round(3) for name in ("p", "q")}


def words(*levels):
    return RNG.permutation(np.resize(levels, N))


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def command(monkeypatch, *arguments):
    """Run a command here, and return its complaint if it has one."""
    monkeypatch.setattr(sys, "argv", ["samefold", *map(str, arguments)])
    with pytest.raises(SystemExit) as ended:
        main()
    return ended.value.code


TICKETS = [f"PC {n}" if n % 4 == 0 else n for n in RNG.integers(10**4, 10**5, N)]
UNCERTAIN = {
    "words throughout": (
        table(type=words("e", "p"), cap=words(*"xfb"), place=words(*"udgmw")),
        "type",
    ),
    "two classes at both ends": (table(dies=words(1, 2), **MEASURED, biopsy=words(1, 2)), "dies"),
    "passengers": (
        table(Id=range(N), Lived=words(0, 1), **MEASURED, Ticket=TICKETS, Port=words(*"CQS")),
        "Lived",
    ),
    "a name for the shell": (
        table(**{"it's $x": words("a", "b")}, **MEASURED, site=words(*"uvw")),
        "it's $x",
    ),
}


@pytest.mark.parametrize("case", UNCERTAIN)
def test_the_command_in_a_question_runs_as_typed(case, write, monkeypatch, capsys):
    content, label = UNCERTAIN[case]
    question = command(monkeypatch, "inspect", write(content, "my table.csv"))
    assert f"'{label}' with" in question
    assert ": 30" in question
    assert not command(monkeypatch, *shlex.split(question.splitlines()[-1])[1:])
    assert f"Label           {label}\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"kind": words(-1, 1), **MEASURED}, "kind"),
        ({**MEASURED, "kind": words("a", "b")}, "kind"),
        (
            {
                "p": MEASURED["p"],
                "x": words(*range(9)),
                "y": words(*range(9)),
                "kind": words("a", "b"),
            },
            "kind",
        ),
        ({"sex": words("f", "m"), "Class": words(1, 2), **MEASURED, "site": words(*"uv")}, "Class"),
    ],
)
def test_a_certain_label_is_taken(columns, label, read, write):
    assert read(write(table(**columns))).label_name == label


def test_two_vectors_that_fit_get_the_question(refusal, tmp_path):
    savemat(tmp_path / "a.mat", {"X": np.ones((N, 3)), "sex": words(0, 1), "age": words(1, 2, 3)})
    assert "'age' with" in refusal(tmp_path / "a.mat")


def test_genes_without_labels_are_refused_either_way(refusal, write):
    columns = {"gene": [f"g{i}_at" for i in range(N)]}
    for sample in range(12):
        columns |= {str(sample): RNG.integers(-200, 900, N), f"call{sample}": words(*"APM")}
    path = write(table(**columns))
    assert "`samples_in: columns`" in refusal(path, header=True)
    assert "no column seems to hold classes" in refusal(path, samples_in="columns")


def test_free_text_is_named_and_left_out(read, refusal, write):
    texts = [" ".join(RNG.choice(["we", "saw", "no", "rash", "at", "all"], 7)) for _ in range(N)]
    assert "is free text" in refusal(write(table(label=words("a", "b"), text=texts)))
    remarks = [text if row % 3 == 0 else "" for row, text in enumerate(texts)]
    dataset = read(write(table(**MEASURED, remark=remarks, label=words("a", "b"))))
    assert dataset.columns == ("p", "q")
    assert any("'remark', which is free text" in note for note in dataset.notes)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("a.csv", {"sheet": "one"}),
        ("a.csv", {"variables": ["p"]}),
        ("a.csv", {"label_file": "b.npy"}),
        ("a.svm", {"label": 0}),
        ("a.svm", {"header": False}),
        ("a.npz", {"separator": ";"}),
        ("a.npz", {"categorical": [0]}),
        ("a.npz", {"samples_in": "columns"}),
    ],
)
def test_an_option_that_does_not_apply_is_an_error(name, setting, read, refusal, write, tmp_path):
    write(table(**MEASURED, label=words("a", "b")), "a.csv")
    write("1 1:0.5\n-1 2:0.5\n", "a.svm")
    np.savez(tmp_path / "a.npz", X=np.ones((N, 3)), y=words(0, 1))
    read(tmp_path / name)
    assert f"`{next(iter(setting))}` does not apply" in refusal(tmp_path / name, **setting)
