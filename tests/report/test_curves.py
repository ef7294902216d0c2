"""The numbers behind curves, surfaces and scatters, against scikit-learn and the stored scores."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from samefold.report.figures import writing
from samefold.report.rankings import Rankings

STYLE = Path(__file__).parents[2] / "config" / "style.mplstyle"
SWEEP = {"C": [0.1, 1, 10], "kernel": ["rbf", "linear"]}


def add_outputs(record, dataset, condition, method):
    made = record.predictions
    n_classes, rng = made.truth.max() + 1, np.random.default_rng(record.fold)
    odds = np.exp(rng.normal(size=(len(made.row), n_classes)) + np.eye(n_classes)[made.predicted])
    record.predictions = replace(made, probabilities=odds / odds.sum(axis=1, keepdims=True))
    if method == "a":
        record.loss_curve = np.array([3, 2, 1.5]) + record.fold
        record.sweep = [{"C": C, "kernel": kernel} for C, kernel in product(*SWEEP.values())]
        best = {"C": 10, "kernel": "rbf"}
        record.sweep_labels = np.array([made.truth * (s == best) for s in record.sweep])


@pytest.fixture
def make(make_study):
    def make(skills, **options):
        study = make_study(
            skills,
            metrics=["roc_auc", "pr_auc", "brier"],
            change=add_outputs,
            method_settings={"a": {"sweep": SWEEP}},
            split={"folds": 2},
            **options,
        )
        rankings = Rankings(study.analysis())
        with writing.styled([STYLE], None):
            made = [d for draw in writing.STANDARD_FIGURES.values() for d in draw(rankings)]
        return rankings.results, {drawing.name: drawing for drawing in made}

    return make


@pytest.mark.parametrize("classes", [["x", "y", "x"], ["x", "y", "z"]])
def test_the_areas_under_the_curves_are_the_metrics(make, classes):
    results, drawings = make({"a": 0.9, "b": 0.7}, classes=classes)
    means = results.scores.groupby("method")[["roc_auc", "pr_auc"]].mean()
    for name, metric in {"roc": "roc_auc", "precision_recall": "pr_auc"}.items():
        for method, line in drawings[name].numbers.groupby("method"):
            area = np.trapezoid(line.iloc[:, 3], line.iloc[:, 2])
            assert area == pytest.approx(means[metric][method], abs=0.004)


def test_calibration_is_scikit_learns(make):
    results, drawings = make({"a": 0.9}, classes=["x", "y", "x"], n_rows=3000)
    outputs = results.outputs("d", "a")
    observed, stated = calibration_curve(outputs.truth, outputs.probabilities[:, 1], n_bins=10)
    numbers = drawings["calibration"].numbers
    assert numbers["observed_frequency"].tolist() == pytest.approx(observed)
    assert numbers["predicted_probability"].tolist() == pytest.approx(stated)


def test_surface_convergence_and_scatter(make):
    results, drawings = make({"a": 0.9, "b": 0.6}, datasets=["d", "e", "f"], reference="b")
    surface = drawings["surface_C_kernel"].numbers.query("dataset == 'e'")
    assert surface["accuracy"].tolist() == [50, 50, 50, 50, 100, 50]
    assert surface.iloc[4, 2:4].tolist() == [10, "rbf"]
    assert drawings["convergence"].numbers["loss"].tolist() == [3, 2, 1.5] * 3
    means = 100 * results.scores.pivot_table("accuracy", "dataset", "method")
    points = drawings["scatter"].numbers
    assert points[["score", "reference_score"]].to_numpy() == pytest.approx(means.to_numpy())
    assert points["significant"].all()


def test_many_methods_stress_the_reference_and_the_leaders(make):
    skills = {method: 0.95 - i / 20 for i, method in enumerate("abcdefgh")}
    _, drawings = make(skills, reference="g")
    with writing.styled([STYLE], None):
        legend = drawings["roc"].draw().legends[0]
    lines = zip(legend.get_texts(), legend.get_lines(), strict=True)
    assert [text.get_text() for text, line in lines if not line.get_alpha()] == [*"abcg"]


def test_many_datasets_share_a_figure_and_none_is_left_out(make):
    datasets = [f"d{i}" for i in range(13)]
    _, drawings = make({"a": 0.9, "b": 0.6}, datasets=datasets, n_rows=40)
    for name in ("scores", "differences", "roc", "confusion", "convergence"):
        assert list(drawings[name].numbers["dataset"].unique()) == datasets
        with writing.styled([STYLE], None):
            assert len(drawings[name].draw().axes) == 1
    surface = drawings["surface_C_kernel"].numbers
    assert surface["dataset"].iloc[-1] == "Mean over 13 datasets"
