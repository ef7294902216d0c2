"""What the tables hold."""

import pandas as pd
import pytest
from scipy import stats

SKILLS = {"mine": [0.8, 0.8, 0.8], "strong": [0.95, 0.95, 0.801], "weak": [0.6, 0.6, 0.95]}


@pytest.fixture
def study(make_study):
    study = make_study(SKILLS, datasets=["d", "e", "f"], reference="mine", metrics=["mcc"])
    study.tables()
    return study


def test_marks_and_the_rows_that_sum_them_up(study):
    *body, mean, rank, record = study.cells("accuracy")
    marks = {m: "".join(row[m][-1] if row[m][-1] in "•○" else " " for row in body) for m in SKILLS}
    assert marks == {"mine": "   ", "strong": "○○ ", "weak": "••○"}
    assert list(record.values()) == ["Win/tie/loss", "–", "0/1/2", "2/0/1"]

    scores = pd.read_csv(study.folder / "scores.csv")
    means = scores.pivot_table("accuracy", "dataset", "method")[list(SKILLS)]
    assert [mean[m] for m in SKILLS] == [f"{100 * value:.2f}" for value in means.mean()]
    ranks = stats.rankdata(-means, axis=1).mean(axis=0)
    assert [rank[m] for m in SKILLS] == [f"{value:.2f}" for value in ranks]
    by_mcc = stats.rankdata(-scores.pivot_table("mcc", "dataset", "method"), axis=1).mean(axis=0)
    shown = [row["Mean rank"] for row in study.cells("ranks_mcc")]
    assert shown == [f"{value:.2f}" for value in sorted(by_mcc)]


def test_csv_files_hold_numbers(study):
    names = {"Dataset", "Method", "Reference", "Test"}
    files = list((study.folder / "tables").glob("*.csv"))
    assert len(files) > 10
    for file in files:
        numbers = pd.read_csv(file).drop(columns=list(names), errors="ignore")
        assert all(dtype.kind in "if" for dtype in numbers.dtypes), file.name
    table = pd.read_csv(study.folder / "tables" / "mcc.csv", index_col=["Dataset", "Method"])
    fits = pd.read_csv(study.folder / "scores.csv").groupby(["dataset", "method"], sort=False)
    assert table[["Mean", "SD"]].to_numpy() == pytest.approx(
        fits["mcc"].agg(["mean", "std"]).values
    )
    assert table["Against reference"].fillna(9).tolist() == [9, 1, -1, 9, 1, -1, 9, 0, 1]


def test_nothing_is_marked_where_the_reference_failed(make_study):
    def fail(record, dataset, condition, method):
        record.status = "failed" if (dataset, method) == ("d", "mine") else "ok"

    study = make_study(SKILLS, datasets=["d", "e", "f"], reference="mine", change=fail)
    study.tables()
    first, *_, record = study.cells("accuracy")
    assert not set("•○") & set(first["strong"] + first["weak"])
    assert record["weak"] == "1/0/1"


def test_datasets_and_times(make_study):
    study = make_study({"a": 0.9, "b": 0.6}, datasets=["d", "e"], classes=[*"xxxy"], n_rows=1200)
    study.tables()
    assert list(study.cells("datasets")[1].values()) == ["e", "1,200", "1", "2", "3.00"]
    timings = pd.read_csv(study.folder / "timings.csv").query("dataset == 'e' and method == 'a'")
    row = study.cells("times")[1]
    assert (row["Stage"], row["Dataset"]) == ("Training (ms)", "e")
    assert float(row["a"]) == pytest.approx(1000 * timings["fit_seconds"].median(), abs=0.05)
