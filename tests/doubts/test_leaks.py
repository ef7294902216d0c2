from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import samefold
from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.evaluation.dividing import divide
from samefold.evaluation.splits import SPLIT_SETTINGS, make_inner_folds, make_splits
from samefold.settings.studies import KFold


def noise(n, width=4, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, width)).round(2), rng.integers(2, size=n)


def with_column(column, y, **fields):
    X = np.column_stack([noise(len(y), seed=9)[0], column])
    return Dataset(X, y, columns=("p", "q", "r", "s", "extra"), **fields)


def drifting(n=300, run=15):
    """Features wander and labels come in runs, with nothing between them."""
    rng = np.random.default_rng(1)
    X = np.zeros((n, 5))
    for row in range(1, n):
        X[row] = 0.95 * X[row - 1] + rng.normal(size=5)
    return X, np.repeat(rng.permutation(n // run) % 2, run)


def divided(data, split="kfold", duplicates=None):
    return divide("data", data, SPLIT_SETTINGS.validate_python(split), 0, duplicates)


def kinds(division):
    return [(doubt.kind, doubt.column) for doubt in division.doubts]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n_distinct", [60, 900])  # few and many groups are dealt differently
@pytest.mark.parametrize(
    "split", ["kfold", "holdout", {"kind": "per_class", "train": 9}, "blocked", "forward"]
)
def test_copies_stay_on_one_side_of_outer_and_inner_folds(form, n_distinct, split):
    X, y = noise(n_distinct)
    source = np.random.default_rng(0).permutation([*range(n_distinct), *range(n_distinct // 2)])
    data = Dataset(form(X[source]), y[source])
    division = divided(data, split)
    assert division.n_copies == n_distinct // 2 and not division.doubts
    for made in division.splits:
        assert not set(source[made.train]) & set(source[made.test])
    rows = division.splits[-1].train
    inner = make_inner_folds(division.applied_to(data).take(rows), KFold(folds=3), 0)
    assert inner
    for train, held_out in inner:
        assert not set(source[rows[train]]) & set(source[rows[held_out]])


def test_many_groups_give_stratified_folds():
    y = np.repeat([0, 1, 2], [1500, 480, 20])
    data = Dataset(np.zeros((2000, 1)), y, groups=np.arange(2000) // 2)
    for made in make_splits(data, {"folds": 5}, 3):
        assert np.bincount(y[made.test]).tolist() == [300, 96, 4]


def test_copies_join_the_groups_that_hold_them():
    X, y = noise(120)
    X[60:70], y[60:70] = X[:10], y[:10]
    groups = np.arange(120) // 5
    for made in divided(Dataset(X, y, groups=groups.astype(str))).splits:
        assert not set(groups[made.train]) & set(groups[made.test])
        assert (0 in made.test) == (60 in made.test)


@pytest.mark.parametrize(("levels", "width"), [(2, 7), (6, 3), (10, 3)])
def test_natural_ties_leave_the_folds_alone(levels, width):
    rng = np.random.default_rng(levels)
    data = Dataset(rng.binomial(levels - 1, 0.4, (400, width)) * 1.0, rng.integers(2, size=400))
    division = divided(data)
    assert (division.n_copies, division.groups, division.doubts) == (0, None, [])
    assert divided(data, duplicates="together").n_copies > 50


def test_copies_kept_apart_keep_the_plain_folds_and_earn_a_doubt():
    X, y = noise(50)
    data = Dataset(np.tile(X, (3, 1)), np.tile(y, 3))
    division = divided(data, duplicates="apart")
    plain = make_splits(data, {}, 0)
    assert [s.test.tolist() for s in division.splits] == [s.test.tolist() for s in plain]
    assert kinds(division) == [("duplicates", None)]


def test_a_test_set_copied_from_the_training_rows():
    X, y = noise(100)
    rows = [*range(100), *range(40)]
    data = Dataset(X[rows], y[rows], is_test=np.arange(140) >= 100)
    assert kinds(divided(data, "fixed")) == [("duplicates", None)]
    settled = divided(data, "fixed", "together")
    assert not settled.doubts
    assert settled.splits[0].train.tolist() == list(range(40, 100))


SUBJECT = np.arange(150) // 6
SUBJECTS_CLASS = np.random.default_rng(2).permutation(25)[SUBJECT] % 2


@pytest.mark.parametrize(
    "data",
    [
        with_column(SUBJECT, SUBJECTS_CLASS, categories={4: tuple("abcdefghijklmnopqrstuvwxy")}),
        with_column(1000 + 7 * SUBJECT, SUBJECTS_CLASS),
        with_column(np.sin(SUBJECT), SUBJECTS_CLASS),
        with_column(SUBJECT, SUBJECT < 12),
        with_column(SUBJECT, SUBJECTS_CLASS ^ (np.arange(150) % 25 == 0)),
    ],
    ids=["text", "numbers", "fractions", "numbered class by class", "nearly pure"],
)
def test_a_subject_stops_the_run_until_it_is_named(data):
    with pytest.raises(InputError, match=r"'extra' looks like a subject.*`groups: extra`"):
        divided(data)
    named = [{"vouched": (4,)}, {"groups": SUBJECT.astype(str)}]
    for fields in named:
        assert divided(replace(data, **fields)).splits


@pytest.mark.parametrize("seed", range(5))
def test_a_strong_coarse_measurement_is_no_subject_and_no_give_away(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=600)
    assert not divided(with_column((rng.normal(size=600) * 6 + 18 * y).round(), y)).doubts


@pytest.mark.parametrize(
    "make",
    [
        lambda y: 3 - 2.0 * y,
        lambda y: y ^ (np.arange(200) % 70 == 0),
        lambda y: 100 * y + noise(200)[0][:, 0],
        lambda y: np.where(y, np.nan, noise(200)[0][:, 0]),
        lambda y: 1.7e9 + np.arange(200) * 61,
        lambda y: (2 * y - 1) * (0.01 + abs(noise(200)[0][:, 0])),
        lambda y: y * (1 + np.arange(200) % 31),
        lambda y: y + 0.1 * noise(200)[0][:, 0],
        lambda y: 1.7 * y + np.random.default_rng(0).random(200),
    ],
    ids=[
        "recoded",
        "nearly recoded",
        "with noise",
        "missing",
        "time stamp",
        "cut",
        "days of care",
        "blurred",
        "apart",
    ],
)
def test_a_column_that_gives_the_label_away(make):
    y = np.repeat([0, 1], 100)
    assert kinds(divided(with_column(make(y), y))) == [("give_away", "extra")]
    assert not divided(with_column(make(y), y, vouched=(4,))).doubts


@pytest.mark.parametrize("seed", range(10))
def test_very_easy_data_are_not_doubted(seed):
    X, y = noise(300, seed=seed)
    assert not divided(with_column(X[:, 0] + 6 * y, y)).doubts
    wide = noise(300, width=40, seed=seed)[0]
    wide[:, :2] += np.outer(y, [12, 5])
    assert not divided(Dataset(wide, y)).doubts


def test_a_doubt_names_every_column_that_its_probe_left_out():
    X, y = noise(200)
    doubts = divided(Dataset(np.column_stack([X, y, 50 * y + X[:, 0]]), y)).doubts
    assert len(doubts) == 2 and all("without '4' and '5' scores" in doubt.text for doubt in doubts)


def test_alike_neighbours_are_doubted_until_a_setting_settles_it():
    X, y = drifting()
    for split in ("kfold", "holdout", "leave_one_out"):
        assert kinds(divided(Dataset(X, y), split)) == [("order", None)]
    shuffled = np.random.default_rng(0).permutation(len(y))
    assert kinds(divided(Dataset(X[shuffled], y[shuffled], order=shuffled))) == [("order", None)]

    assert not divided(Dataset(X, y), "blocked").doubts
    assert not divided(Dataset(X, y, unordered=True)).doubts
    assert not divided(Dataset(X, y, is_test=np.arange(300) > 200), "fixed").doubts


@pytest.mark.parametrize("seed", range(10))
def test_a_clean_file_sorted_by_class_raises_nothing(seed):
    y = np.repeat([0, 1, 2], 50)
    division = divided(Dataset(noise(150, seed=seed)[0] + y[:, None], y))
    assert (division.doubts, division.n_copies) == ([], 0)


def test_in_python():
    X, y = noise(60)
    copied = samefold.compare(np.tile(X, (3, 1)), np.tile(y, 3), ["knn"], jobs=1)
    assert copied.ranking["mean"][0] < 0.65

    X, y = drifting()
    doubted = samefold.compare(X, y, ["knn", "lda"], jobs=1)
    assert doubted.doubts[0]["kind"] == "order" and "k-NN falls from" in doubted.answer[0]
    assert "real" not in " ".join(doubted.answer)
    settled = samefold.compare(X, y, ["knn"], order="rows", jobs=1)
    assert settled.ranking["mean"][0] < 0.7
    assert "order" not in [doubt["kind"] for doubt in settled.doubts]

    X = np.column_stack([noise(150)[0], SUBJECT])
    with pytest.raises(InputError, match="'4' looks like a subject"):
        samefold.compare(X, SUBJECTS_CLASS, ["lda"], jobs=1)
    assert len(samefold.compare(X, SUBJECTS_CLASS, ["lda"], keep=[4], jobs=1).scores) == 10


def test_a_sparse_column_can_be_vouched_for_in_python():
    y = np.arange(100) % 2
    X = sparse.csr_array(np.column_stack([noise(100)[0], y]))
    for keep, columns in (([], ["4"]), ([4], [])):
        results = samefold.compare(X, y, ["knn"], keep=keep, split=2, jobs=1)
        assert [d["column"] for d in results.doubts if d["kind"] == "give_away"] == columns


def test_in_the_workflow(project):
    X, y = drifting()
    frame = pd.DataFrame(X, columns=list("pqrst")).assign(label=y)
    pd.concat([frame, frame[1:31]]).to_csv(project.folder / "drift.csv", index=False)
    frame[:150].assign(who=SUBJECT, label=SUBJECTS_CLASS).to_csv(
        project.folder / "who.csv", index=False
    )
    assert "--groups who" in project.samefold("compare", "who.csv", "--label", "label", status=1)
    assert not list(project.folder.glob("results/*/fits/**/*.h5"))

    project.write(
        "study.yaml",
        """
        datasets: {drift: {path: drift.csv, label: label}}
        studies: {drift: {datasets: drift, methods: knn}}
        """,
    )
    assert "contiguous folds" in project.samefold("run", "study.yaml")
    results = samefold.load_results(project.folder / "results" / "drift")
    assert results.doubts[0]["kind"] == "order"
    groups = results.groups("drift")
    assert groups[300:].tolist() == groups[1:31].tolist()
    assert "30 rows repeat" in (project.folder / "results/drift/index.html").read_text()
