"""Rankings, the answer and the tables made from them."""

import numpy as np
import pytest
from scipy import stats

from samefold.report.statistics.ranking import Ranking

SMALL_TRAINING = {"kind": "per_class", "train": 2, "repeats": 10}


def overall(study):
    analysis = study.analysis()
    return Ranking(analysis, analysis.metric, analysis.whole)


def fail_once(record, dataset, condition, method):
    if method == "best" and (record.repeat, record.fold) == (0, 0):
        record.status, record.message = "failed", "ValueError: no"


def test_differences_on_one_test_set_match_scipy_on_the_stored_predictions(make_study):
    study = make_study({"a": 0.9, "b": 0.8}, reference="b", split={"kind": "holdout"})
    study.tables()
    results = study.analysis().results
    a, b = (results.predictions("d", method).eval("truth == predicted") for method in "ab")
    (row,) = study.rows("tables/differences.csv")
    assert (row["Method"], row["Reference"], row["Test"]) == ("a", "b", "rows")
    # The training rows add their share to the variance.
    error = stats.sem(100.0 * a - 100.0 * b) * np.sqrt(400 / (400 - len(a)))
    low, high = stats.t.interval(0.95, len(a) - 1, 100 * (a.mean() - b.mean()), error)
    assert [float(row["Low"]), float(row["High"])] == pytest.approx([low, high], abs=0.005)


def test_a_picked_leader_is_adjusted_for_every_pair(make_study):
    skills = {"a": 0.95, "b": 0.6, "c": 0.61, "d": 0.62}
    picked = overall(make_study(skills)).against_reference
    named = overall(make_study(skills, reference="a")).against_reference
    surest = min(picked, key=lambda method: picked[method].p)
    assert picked[surest].p == pytest.approx(6 * picked[surest].estimate.p)
    assert named[surest].p == pytest.approx(3 * named[surest].estimate.p)


def test_the_best_and_those_near_it_are_marked(make_study):
    study = make_study({"far": 0.6, "near": 0.9, "close": 0.901})
    summary = study.tables()
    rows = summary["rankings"][0]["rows"]
    assert [row["tied_with_best"] for row in rows] == [True, True, False]
    assert ["•" in row["Accuracy (%)"] for row in study.cells("overview")] == [False, False, True]
    assert f"| **{100 * rows[0]['mean']:.2f} ± " in study.read("tables/accuracy.md")
    assert "could be chance" in summary["answer"][1]
    assert summary["answer"][2] == "The lead over far is real."


def test_a_method_with_a_failed_fit_is_not_ranked(make_study):
    study = make_study({"best": 1.0, "other": 0.7}, change=fail_once, reference="best")
    summary = study.tables()
    assert summary["leader"] == "other"
    last = summary["rankings"][0]["rows"][-1]
    assert (last["method"], last["complete"], last["mean"]) == ("best", False, None)
    assert summary["answer"][-1] == "Not ranked, because fits failed: best."
    assert study.cells("accuracy")[0]["Accuracy (%)"] == "1 of 10 failed"


def test_small_training_sets_show_a_gap(make_study):
    study = make_study({"a": 0.9, "b": 0.7}, split=SMALL_TRAINING, n_rows=800)
    assert "is real" in study.tables()["answer"][1]
    assert study.rows("tables/differences.csv")[0]["Test"] == "rows and splits"


def test_a_group_counts_as_one_row(make_study):
    def error(group_size):
        split = {"kind": "holdout", "train": 0.3, "repeats": 10}
        study = make_study({"a": 0.7}, split=split, n_rows=1000, group_size=group_size)
        analysis = study.analysis()
        return analysis.estimate(analysis.metric, analysis.whole, "a").error

    # Rows of a group are mostly right or wrong together, so 40 groups say less than 1,000 rows.
    assert error(25) > 3 * error(1)


def test_across_datasets_matches_scipy(make_study):
    rng = np.random.default_rng(0)
    skills = {
        m: mean + rng.normal(0, 0.02, 9) for m, mean in zip("abc", (0.9, 0.8, 0.79), strict=True)
    }
    study = make_study(skills, datasets=list("defghijkl"), split={"folds": 2})
    study.tables()
    means = study.analysis().results.scores.groupby(["method", "dataset"])["accuracy"].mean()
    expected = stats.friedmanchisquare(means["a"], means["b"], means["c"])
    assert f"χ² = {expected.statistic:.1f}" in study.read("tables/ranks.md")
    row = next(row for row in study.cells("ranks") if row["Method"] == "b")
    assert row["Ahead/level/behind"] == "9/0/0"
    assert row["p"] == f"{3 * stats.wilcoxon(means['a'], means['b']).pvalue:.3f}"


def test_each_dataset_counts_once_however_many_conditions(make_study):
    noise = [{"kind": "none"}, {"kind": "gaussian", "level": 1}]
    study = make_study({"a": 0.9, "b": 0.6}, datasets=["d", "e"], noise=noise)
    study.tables()
    assert study.cells("ranks")[1]["Ahead/level/behind"] == "2/0/0"
    means = study.analysis().results.scores.groupby(["dataset", "method"])["accuracy"].mean()
    row = study.cells("accuracy_by_dataset")[1]
    assert (row["Dataset"], float(row["b"].split()[0])) == (
        "e",
        pytest.approx(100 * means["e", "b"], abs=0.01),
    )


def test_too_few_datasets_are_said_to_be_so(make_study):
    study = make_study({"a": 0.9, "b": 0.7, "c": 0.5}, datasets=["d", "e"])
    assert "too few" in study.tables()["answer"][-1]
    assert study.cells("ranks")[1]["p"] == "–"
    assert "tests would need" in study.read("tables/ranks.md")


def test_a_studys_own_metrics_keep_their_units_and_gaps(make_study):
    def measure(record, dataset, condition, method):
        wrong = np.mean(record.predictions.truth != record.predictions.predicted)
        return {"wrong": wrong, "nodes": 1234.0} if method == "a" else {"wrong": wrong}

    declared = {"function": "own.measure", "name": "wrong", "needs": "model", "better": "lower"}
    study = make_study(
        {"b": 0.6, "a": 0.9},
        change=measure,
        metric="wrong",
        metrics=[declared | {"label": "error rate", "percent": True}],
        split={"kind": "holdout"},
    )
    summary = study.tables()
    assert summary["leader"] == "a"
    assert "cannot be tested" in summary["answer"][1]
    rows = study.cells("overview")
    assert [row["Nodes"] for row in rows] == ["1234", "–"]
    assert "•" not in rows[1]["Error rate (%)"]
    assert "cannot tune" in study.read("tables/.page.json")


def test_no_word_in_a_name_gives_a_metric_a_direction(make_study):
    def measure(record, dataset, condition, method):
        return dict.fromkeys(["loss", "my_accuracy"], {"a": 0.2, "b": 0.4}[method])

    study = make_study({"a": 0.6, "b": 0.9}, change=measure)
    study.tables()
    expected = {"a": "0.2000 ± 0.0000", "b": "0.4000 ± 0.0000"}
    for row in study.cells("overview"):
        assert row["Loss"] == row["My accuracy"] == expected[row["Method"]]


def test_names_that_look_like_missing_values(make_study):
    study = make_study({"NA": 0.9, "nan": 0.6, "01": 0.7}, datasets=["NA", "None"])
    assert study.tables()["leader"] == "NA"
    assert "stopped with" not in study.page()


def test_a_missing_metric_is_named(make_study):
    assert "'acuracy'" in make_study({"a": 0.9}, metric="acuracy").tables()["answer"][0]


def test_chosen_parameters_and_the_protocol(make_study):
    def choose(record, dataset, condition, method):
        record.params = {"C": 10 if record.fold else 0.1} if method == "a" else {}

    grids = {"a": {"grid": {"C": [0.1, 10]}, "label": "SVM"}}
    study = make_study({"a": 0.9, "b": 0.8}, change=choose, method_settings=grids)
    protocol = study.tables()["protocol"]
    expected = {"Method": "SVM", "Setting": "C = 10", "Chosen in": "8 of 10"}
    assert study.cells("parameters") == [expected]
    assert "2 repeats of stratified 5-fold" in protocol
    assert "hyperparameters of SVM were" in protocol
    assert "jackknife over test samples" in protocol
