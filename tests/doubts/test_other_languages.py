"""Folds go out, and predictions come back."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat

from samefold.cli.folds import export_folds
from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.evaluation.column_files import read_columns
from samefold.evaluation.imported import import_records
from samefold.evaluation.splits import Split
from samefold.metrics.built_in import BUILT_IN
from samefold.settings.loading import load_configuration

DATA = Dataset(np.zeros((4, 1)), np.array([-1, 1, -1, 1]))
SPLITS = [
    Split(0, 0, np.array([2, 3]), np.array([0, 1])),
    Split(0, 1, np.arange(2), np.array([2, 3])),
]
HEADER = "repeat,fold,row,prediction\n"
LINES = "0,0,1,-1\n0,0,2,1\n0,1,3,1\n0,1,4,1\n"


def imported(file):
    return [record.predictions for record in import_records(read_columns(file), DATA, SPLITS)]


def test_lda_scored_elsewhere_gives_the_same_scores(project):
    project.add_table("t", classes="abc")
    project.config["methods"]["matlab"] = {"predictions": "back.csv"}
    project.config["studies"]["s"] = {
        "datasets": "t",
        "methods": ["lda", "matlab"],
        "overrides": {"lda": {"grid": {}}},
        "scale": "none",
        "metrics": ["roc_auc", "log_loss"],
        "save_model": "matlab",
    }
    project.write("study.yaml", json.dumps(project.config))
    assert "10 splits" in project.samefold("folds", "study.yaml", "--out", "folds.mat")
    with pytest.raises(InputError, match="would overwrite"):
        export_folds(project.folder / "study.yaml", None, project.folder / "t.csv")

    exported = loadmat(project.folder / "folds.mat", simplify_cells=True)
    folds = pd.DataFrame({name: exported[name] for name in ("repeat", "fold", "row", "part")})
    assert set(exported["dataset"]) == {"t"}
    table = pd.read_csv(project.folder / "t.csv")
    X, y, answers = table.iloc[:, :4].to_numpy(), table["label"].to_numpy(), []
    lda = load_configuration().settings.methods["lda"]
    for _, split in folds.groupby(["repeat", "fold"]):
        train, test = (split[split["part"] == part] for part in ("train", "test"))
        rows, tested = train["row"].astype(int) - 1, X[test["row"].astype(int) - 1]
        model = lda.estimator.load()(**lda.params).fit(X[rows], y[rows])
        scores = dict(
            zip(("score_a", "score_b", "score_c"), model.predict_proba(tested).T, strict=True)
        )
        answers.append(test.assign(prediction=model.predict(tested), **scores))
    pd.concat(answers).sample(frac=1, random_state=0).to_csv(
        project.folder / "back.csv", index=False
    )

    assert "made elsewhere" in project.samefold("run", "study.yaml")
    scores = pd.DataFrame(project.scores("s")).set_index("method").drop(columns="params")
    assert scores.loc["matlab"].to_numpy().tolist() == scores.loc["lda"].to_numpy().tolist()


def test_files_as_other_programs_write_them(tmp_path):
    (tmp_path / "fprintf.csv").write_text(
        "repeat, fold, row, prediction, score__1, score_1\r\n"
        "0, 1, 4, 1.000000e+00, -3, 3\r\n0, 1, 3, 1, -2, 2\r\n"
        "0, 0, 2, +1, 0, 0\r\n0, 0, 1, -1, 1, -1\r\n"
    )
    (tmp_path / "r.csv").write_text(
        '"";"repeat";"fold";"row";"prediction"\n"1";0;0;1;"-1"\n"2";0;0;2;"1"\n'
        '"3";0;1;3;"1"\n"4";0;1;4;"1"\n',
        encoding="utf-8-sig",
    )
    vectors = {"repeat": np.zeros(4), "fold": [0.0, 0, 1, 1], "row": [1.0, 2, 3, 4]}
    savemat(tmp_path / "doubles.mat", vectors | {"prediction": [-1.0, 1, 1, 1], "other": np.eye(3)})
    cells = np.array(["-1", "1", "1", "1"], object)
    savemat(tmp_path / "struct.mat", {"out": vectors | {"prediction": cells}}, oned_as="column")
    for name in ("fprintf.csv", "r.csv", "doubles.mat", "struct.mat"):
        assert [p.predicted.tolist() for p in imported(tmp_path / name)] == [[0, 1], [1, 1]]
    assert imported(tmp_path / "fprintf.csv")[1].scores.tolist() == [[-2, 2], [-3, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + LINES[9:], "no prediction for row 1 of repeat 0, fold 0"),
        (HEADER + LINES + "0,0,3,1\n", "line 6: row 3 of repeat 0, fold 0 is no test row"),
        (HEADER + LINES + "0,1,4,1\n", "line 6: row 4 of repeat 0, fold 1 is there a second"),
        (HEADER + LINES.replace("-1", "2"), "line 2: '2' is not a class"),
        (HEADER + LINES + "0,1\n", "line 6: 2 cells, under 4"),
        (HEADER.replace("prediction", "guess") + LINES, "no column 'prediction'"),
        (HEADER[:-1] + ",score_1\n" + LINES.replace("\n", ",0\n"), "but no 'score_-1'"),
    ],
)
def test_a_file_that_does_not_match_the_folds_is_refused(tmp_path, text, message):
    (tmp_path / "back.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        imported(tmp_path / "back.csv")


def test_of_two_scores_the_difference_counts(tmp_path):
    logits = "0,0,1,-1,9,8\n0,0,2,1,1,2\n0,1,3,1,0,0\n0,1,4,1,0,0\n"
    (tmp_path / "back.csv").write_text(HEADER[:-1] + ",score_-1,score_1\n" + logits)
    first = imported(tmp_path / "back.csv")[0]
    assert [first.score(BUILT_IN["roc_auc"], 2, positive) for positive in (0, 1)] == [1, 1]
