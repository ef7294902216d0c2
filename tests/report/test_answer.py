"""The answer: its power, its doubts, and its agreement with the tables and the rank diagram."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import brunnermunzel
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB

import samefold
from samefold.doubts.doubt import Doubt
from samefold.report.answer import answer
from samefold.report.claims import judge
from samefold.report.doubts import doubts
from samefold.report.models import write_models
from samefold.report.statistics.ranking import Ranking
from samefold.report.summary import summary

HALVES = {"kind": "holdout", "train": 0.5, "repeats": 4}
LEAK = Doubt(kind="give_away", dataset="d", column="code", text="Column `code` gives the label.")


def overall(study, open_doubts=()):
    analysis = study.analysis()
    analysis.results.study = analysis.results.study.model_copy(update={"doubts": list(open_doubts)})
    return Ranking(analysis, analysis.metric, analysis.whole)


def test_nine_points_on_four_half_splits_are_real_among_ten_methods(make_study):
    skills = {"perfect": 1.0, "next": 0.91} | {f"m{i}": 0.8 - i / 100 for i in range(8)}
    sentences = answer(overall(make_study(skills, n_rows=556, split=HALVES)))
    assert sentences[0].endswith("100.00% (majority guess: 50.00%).")
    assert "over next is real" in sentences[1]
    assert len(sentences) == 3


def test_a_narrow_null_result_bounds_the_gain(make_study):
    ranking = overall(make_study({"a": 0.99, "b": 0.9901}, n_rows=4000, reference="a"))
    high = ranking.difference("a", "b").interval[1]
    assert answer(ranking)[1].startswith(f"a has no gain above {100 * high:.2f} points over b")


@pytest.mark.parametrize(
    ("split", "remedy"),
    [({"kind": "holdout", "train": 0.9}, "more repeats"), ({"repeats": 10}, "only more data")],
)
def test_an_undecided_gap_says_what_could_decide_it(make_study, split, remedy):
    def part(record, dataset, condition, method):
        tests = record.predictions
        wrong = tests.row % 9 == 3 if method == "a" else tests.row % 8 == 1
        record.predictions = replace(tests, predicted=tests.truth ^ wrong)

    study = make_study({"a": 0.9, "b": 0.9}, n_rows=200, split=split, change=part)
    assert f"; {remedy} could decide it." in answer(overall(study))[1]


@pytest.mark.parametrize(("skills", "real"), [((0.36, 0.6), False), ((0.56, 0.8), True)])
def test_a_score_below_chance_is_weak_evidence(make_study, skills, real):
    study = make_study(dict(zip("ab", skills, strict=True)), n_rows=200)
    assert overall(study).difference("b", "a").significant == real


def test_a_method_with_its_labels_swapped_is_still_behind(make_study):
    assert overall(make_study({"a": 0.1, "b": 0.9})).standing("b", "a") == 1


def test_the_answer_is_about_the_reference(make_study):
    sentences = answer(overall(make_study({"a": 0.95, "mine": 0.75, "c": 0.55}, reference="mine")))
    assert sentences[0].startswith("mine is in place 2 of 3")
    assert "behind a is real" in sentences[1]
    assert sentences[2] == "The lead over c is real."


def test_a_leak_opens_the_answer_and_withholds_every_verdict(make_study):
    study = make_study({"a": 0.95, "b": 0.6}, claims=[{"method": "a", "beats": "b"}])
    assert "is real" in answer(overall(study))[1]
    doubted = overall(study, [LEAK])
    found = summary(doubted, [doubted])
    assert (found.answer[0], found.doubts) == (LEAK.text, [LEAK])
    assert "is real" not in " ".join(found.answer)
    (claim,) = doubted.analysis.results.study.settings.claims
    assert judge(doubted.analysis, claim).verdict == "inconclusive"


@pytest.mark.parametrize("wanted", [True, "b"])
def test_guessing_methods_do_not_lead_and_are_saved_only_if_named(make_study, tmp_path, wanted):
    study = make_study({"a": 0.5, "b": 0.49, "c": 0.51}, save_model=wanted)
    found = study.tables()
    assert found["leader"] is None
    assert [doubt["kind"] for doubt in found["doubts"]] == ["majority"]
    assert found["answer"] == [found["doubts"][0]["text"]]

    class Refitted(Exception):
        pass

    def refit(dataset, method, file):
        raise Refitted(method)

    if wanted is True:
        (entry,) = write_models(study.folder, tmp_path, refit)
        assert (entry.file, "majority guess" in entry.error) == (None, True)
    else:
        with pytest.raises(Refitted, match="b"):
            write_models(study.folder, tmp_path, refit)


def test_a_method_that_wins_nowhere_does_not_lead(make_study):
    skills = {"steady": 0.8} | {m: np.roll([0.95, 0.65, 0.6], i) for i, m in enumerate("abc")}
    ranking = overall(make_study(skills, datasets=list("def"), split={"folds": 2}))
    assert (ranking.order[0], ranking.leader) == ("steady", None)
    assert "best on 0 of 3" in answer(ranking)[0]
    assert not doubts(ranking)


@pytest.mark.parametrize(("n_datasets", "seed"), [(4, 0), (7, 1), (12, 2)])
def test_the_answer_the_marks_and_the_diagram_agree(make_study, n_datasets, seed):
    rng = np.random.default_rng(seed)
    skills = {m: 0.9 - i / 15 + rng.normal(0, 0.03, n_datasets) for i, m in enumerate("abcd")}
    datasets = [f"d{i}" for i in range(n_datasets)]
    study = make_study(skills, datasets=datasets, split={"folds": 2}, n_rows=200)
    sentences, ranking = study.tables()["answer"], overall(study)
    marked = {row["Method"]: "•" in row["Accuracy (%)"] for row in study.cells("overview")}
    best, second, *rest = ranking.order
    joined = [*ranking.ties(), *ranking.ties_outside_runs()]
    real = {second: "is real" in sentences[1]}
    real |= {m: m in sentences[2].partition("is real")[0].replace(",", "").split() for m in rest}
    for method in (second, *rest):
        called_real = real[method] and "is real" in " ".join(sentences[1:])
        assert called_real == marked[method]
        assert called_real != any({best, method} <= set(run) for run in joined)


@pytest.fixture(scope="module")
def table():
    return make_classification(120, 5, class_sep=1.5, random_state=0)


def test_a_rare_class_leaves_auc_the_freedom_of_brunner_and_munzels_test():
    rng = np.random.default_rng(0)
    y = np.arange(1600) % 20 == 0
    X = rng.normal(size=(1600, 2)) + y[:, None]
    methods = {"bayes": GaussianNB(), "guess": DummyClassifier()}
    results = samefold.compare(
        X[:800], y[:800], methods, test=(X[800:], y[800:]), metric="roc_auc", jobs=1
    )
    outputs = results.outputs("data", "bayes")
    scores = outputs.output("scores")[:, 1]
    expected = brunnermunzel(scores[outputs.truth == 0], scores[outputs.truth == 1])
    estimate = results._overall.difference("bayes", "guess").estimate
    assert estimate.mean / estimate.error == pytest.approx(expected.statistic)
    assert np.log(estimate.p) == pytest.approx(np.log(expected.pvalue), rel=0.03)


def test_fits_that_did_not_converge_are_counted_by_method(table):
    methods = {"short": LogisticRegression(max_iter=1), "bayes": GaussianNB()}
    (doubt,) = samefold.compare(*table, methods, jobs=1).doubts
    assert (doubt["kind"], doubt["column"]) == ("not_converged", None)
    assert doubt["text"].endswith("short in 10 of 10 fits.")


@pytest.mark.parametrize(
    ("split", "kind"),
    [
        (KFold(4, shuffle=True, random_state=0), "random"),
        (KFold(4), "ordered"),
        (TimeSeriesSplit(3), "ordered"),
    ],
)
def test_the_guess_is_a_dummy_classifiers_on_any_splits(table, split, kind):
    X, y = (np.delete(array, np.flatnonzero(table[1])[::2], axis=0) for array in table)
    results = samefold.compare(
        X, y, {"bayes": GaussianNB(), "dummy": DummyClassifier()}, split=split, jobs=1
    )
    assert f"(majority guess: {100 * results.ranking['mean'][1]:.2f}%)" in results.answer[0]
    assert "is real" in results.answer[1]
    assert [tested.kind for tested in results._analysis._tested.values()] == [kind]


@pytest.mark.parametrize(
    ("split", "metric"),
    [
        ({"kind": "leave_one_out"}, "roc_auc"),
        ({"kind": "blocked", "folds": 5}, "accuracy"),
        ({"kind": "forward", "folds": 5}, "mcc"),
        ({"kind": "fixed", "repeats": 3}, "macro_f1"),
    ],
)
def test_every_kind_of_split_tells_a_learner_from_a_coin(table, split, metric):
    X, y = table
    methods = {"bayes": GaussianNB(), "coin": DummyClassifier(strategy="stratified")}
    data = {"X": X, "y": y}
    if split["kind"] == "fixed":
        data = {"X": X[:60], "y": y[:60], "test": (X[60:], y[60:])}
    results = samefold.compare(**data, methods=methods, split=split, metric=metric, jobs=1)
    assert results.answer[0].startswith("bayes leads")
    assert "over coin is real" in results.answer[1]
