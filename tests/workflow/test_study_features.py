"""Steps, grids, sweeps, conditions and a study's own code, through the workflow."""

import json

import numpy as np

from samefold.report.results import StudyResults

OWN_CODE = """
    from samefold.report.items import Plot
    from samefold.report.style import new_figure

    def training_accuracy(model, train, test):
        return (model.predict(train.X) == train.y).mean()

    def width(model, train, test):
        return train.X.shape[1]

    def draw(results):
        figure = new_figure()
        figure.subplots().bar(["width"], [results.kept("one", "picky")["width"]])
        yield Plot("own_width", figure, "Columns that reach the estimator.")
"""


def test_a_study_with_everything(project):
    project.add_table("one", classes=["01", "1", "NA"])
    project.config["datasets"]["one"]["views"] = {"left": 3, "right": 1}
    project.write("own.py", OWN_CODE)
    project.config["methods"]["picky"] = {
        "estimator": "sklearn.neighbors.KNeighborsClassifier",
        "steps": ["sklearn.feature_selection.SelectKBest"],
        "grid": {"selectkbest__k": [1, 2]},
        "params": {"n_neighbors": 1},
        "sweep": {"n_neighbors": [1, 3]},
    }
    project.config["studies"]["s"] = {
        "datasets": ["one"],
        "methods": ["picky"],
        "split": {"kind": "per_class", "train": [6], "repeats": 2},
        "views": ["all", "left"],
        "metrics": ["own.training_accuracy"],
        "keep": ["own.width"],
        "figures": ["own.draw"],
    }
    project.run()

    results = StudyResults(project.folder / "results" / "s")
    scores = results.scores
    assert results.classes("one") == ["01", "1", "NA"]
    assert results.conditions == ["clean, train 6", "clean, train 6, views left"]
    assert scores["training_accuracy"].tolist() == [1] * 4
    assert (
        results.kept("one", "picky")["width"] == json.loads(scores["params"][0])["selectkbest__k"]
    )
    at_one = results.sweeps[results.sweeps["setting"] == '{"n_neighbors": 1}']
    assert at_one["accuracy"].tolist() == scores["accuracy"].tolist()

    predictions = results.predictions("one", "picky")
    assert (predictions["truth"] == predictions["row"] % 3).all()
    right = (predictions["truth"] == predictions["predicted"]).groupby(predictions["repeat"])
    np.testing.assert_allclose(right.mean(), scores["accuracy"][:2])
    assert (results.folder / "figures" / "own_width.png").exists()


def test_a_fixed_split_column_is_no_feature(project):
    rows = [f"{i % 2 + i / 100},{'Test' if i > 13 else 'train'},{'ab'[i % 2]}" for i in range(20)]
    project.write("t.csv", "\n".join(["x,part,label", *rows]))
    project.config["datasets"]["t"] = {"path": "t.csv", "label": "label"}
    split = {"kind": "fixed", "column": "part"}
    project.config["studies"]["s"] = {"datasets": ["t"], "methods": ["fld4"], "split": split}
    project.run_to_scores("s")
    results = StudyResults(project.folder / "results" / "s")
    assert results.predictions("t", "fld4")["row"].tolist() == list(range(14, 20))
    assert results.description["datasets"]["t"]["n_features"] == [1]
