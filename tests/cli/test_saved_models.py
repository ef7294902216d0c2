import csv
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import skops.io
from PIL import Image
from scipy.io import savemat
from scipy.ndimage import gaussian_filter
from scipy.sparse import csc_array
from sklearn.datasets import dump_svmlight_file
from sklearn.preprocessing import FunctionTransformer

from samefold.cli.prediction import predict_file
from samefold.errors import InputError
from samefold.evaluation.saved_model import FORMAT_VERSION, load_model, save_model

RANDOM = np.random.default_rng(0)
# With arbitrary labels, the nearest neighbour is right only if a row arrives as it did in training.
NEAREST = {
    "methods": ["one"],
    "own": {
        "one": {"estimator": "sklearn.neighbors.KNeighborsClassifier", "params": {"n_neighbors": 1}}
    },
}
Y = RANDOM.permutation(np.arange(12) % 3 + 1)
LABELS = Y.astype(str).tolist()
TABLE = "id,size,colour,class\n" + "".join(
    f"{3 * i + j},{i / 10},{colour},{kind}\n"
    for i in range(6)
    for j, (colour, kind) in enumerate([("blue", "NA"), ("green", "01"), ("red", "猫")])
)
OWN = """
import os, time
from sklearn.neighbors import NearestCentroid

def steps(X):
    return X[..., 1:] - X[..., :-1]

class Mine(NearestCentroid):
    pass

class Bad(NearestCentroid):
    def __init__(self, way=""):
        super().__init__()
        self.way = way

    def fit(self, X, y):
        self.kept_ = eval(self.way)
        return super().fit(X, y)
"""


@pytest.fixture
def predict(samefold):
    def predictions(*arguments):
        status, output = samefold("predict", *arguments)
        assert status == 0, status
        return [row["prediction"] for row in csv.DictReader(output.splitlines())]

    return predictions


@pytest.fixture
def table(samefold):
    Path("t.csv").write_text(TABLE, encoding="utf-8")
    Path("own_classes.py").write_text(OWN)
    yield {"path": "t.csv"}
    sys.modules.pop("own_classes", None)


def pictures(height, width):
    smooth = gaussian_filter(RANDOM.random((12, height, width)), (0, 2, 2))
    return (255 * (smooth - smooth.min()) / np.ptp(smooth)).astype(np.uint8)


def test_columns_go_by_name_and_categories_by_text(table, save, predict, samefold):
    model = save(table, ["fld4"])["file"]
    Path("new.csv").write_text("colour;note;size;id\nred;x;0,2;7\ngreen;y;;9\n")
    assert samefold("predict", model, "new.csv", "--out", "p.csv") == (0, "")
    assert Path("p.csv").read_text(encoding="utf-8") == "id,prediction\n7,猫\n9,01\n"
    Path("new.csv").write_text("0.3,blue\n")
    assert predict(model, "new.csv") == ["NA"]
    Path("new.csv").write_text("size,colour\n0.3,mauve\n")
    assert len(predict(model, "new.csv")) == 1
    Path("new.csv").write_text("size,color\n0.3,red\n")
    assert "needs the column 'colour'" in samefold("predict", model, "new.csv")[0]
    assert "overwrite" in samefold("predict", model, "t.csv", "--out", "t.csv")[0]


def test_reading_settings_carry_over(save, predict):
    Path("t.csv").write_text("x,y\n" + "-9,a\n1,b\n2,a\n3,b\n2,a\n")
    model = save({"path": "t.csv", "missing": [-9]}, **NEAREST)["file"]
    Path("new.csv").write_text("x\n-9\n1\n")
    assert predict(model, "new.csv") == ["a", "b"]  # the median, 2, stands in for -9


def test_views_in_another_orientation_and_without_labels(save, predict, samefold):
    first, second = RANDOM.random((12, 3)), RANDOM.random((12, 5))
    savemat("t.mat", {"x1": csc_array(first), "x2": second, "Y": Y})
    savemat("new.mat", {"x1": first[:4].T, "x2": second[:4]})
    for study in ({}, {"views": [["x2"]]}):
        model = save({"path": "t.mat"}, **NEAREST, **study)["file"]
        assert predict(model, "new.mat") == LABELS[:4]
    savemat("new.mat", {"x1": first[:4], "x2": second[:4, :2]})
    assert "3 + 2 features" in samefold("predict", model, "new.mat")[0]


def test_a_libsvm_file_may_lack_the_last_features(save, predict):
    Path("t.svm").write_text("a 1:1\nb 2:1\nc 9:1\n" * 2)
    Path("new.svm").write_text("2:1\n1:1\n")
    assert predict(save({"path": "t.svm"}, **NEAREST)["file"], "new.svm") == ["b", "a"]


@pytest.mark.parametrize("settings", [{}, {"resize": [8, 6]}, {"features": "image_views"}], ids=str)
def test_faces_trained_from_a_mat_file_predict_a_folder(settings, save, predict):
    images = pictures(16, 16)
    rows = images.transpose(0, 2, 1).reshape(12, -1).astype(float)
    savemat("t.mat", {"fea": rows, "gnd": Y})
    savemat("one.mat", {"query": rows[5]})
    Path("new").mkdir()
    for position, image in enumerate(images):
        Image.fromarray(image).save(f"new/{position:02}.png")
    model = save({"path": "t.mat"} | settings, **NEAREST)["file"]
    assert predict(model, "new") == predict(model, "t.mat") == LABELS
    assert predict(model, "one.mat") == predict(model, "new/05.png") == LABELS[5:6]


def test_images_of_another_size_are_resized_only_on_request(save, predict, samefold):
    images = pictures(10, 8)
    savemat("t.mat", {"x": images.transpose(1, 2, 0), "label": Y})
    Image.fromarray(np.kron(images[3], np.ones((2, 2), np.uint8))).save("big.png")
    model = save({"path": "t.mat"}, **NEAREST)["file"]
    assert "--resize 10x8" in samefold("predict", model, "big.png")[0]
    assert predict(model, "big.png", "--resize", "10x8") == LABELS[3:4]


def test_echoes_get_the_same_features(save, predict):
    echoes = RANDOM.normal(size=(12, 32)) + 1j * RANDOM.normal(size=(12, 32))
    savemat("t.mat", {"X": echoes, "Y": Y})
    savemat("new.mat", {"X": 1j * echoes[:5]})
    model = save({"path": "t.mat", "features": "hrrp"}, **NEAREST)["file"]
    assert predict(model, "new.mat") == LABELS[:5]


def test_a_method_with_failed_fits_is_passed_over(table, save):
    assert save(table, ["knn", "lda"], failed=["knn"])["method"] == "lda"
    assert "no candidate" in save(table, ["knn"], failed=["knn"])["error"]


@pytest.mark.parametrize(
    ("way", "reason"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os._exit(3)", "crashed"),
        ("time.sleep(600)", "timeout"),
        ("(n for n in X)", "saving failed"),
    ],
)
def test_a_bad_refit_is_reported(way, reason, table, save):
    own = {"bad": {"estimator": "own_classes.Bad", "params": {"way": way}}}
    entry = save(table, ["bad"], own, timeout=0.1 if "sleep" in way else None)
    assert entry["file"] is None
    assert reason in entry["error"]
    assert [path.name for path in Path("results/s/models").iterdir()] == ["models.json"]


def test_a_users_class_needs_trust(table, save, predict, samefold):
    entry = save(table, ["mine"], {"mine": "own_classes.Mine"})
    assert entry["trust"] == ["own_classes.Mine"]
    assert "--trust own_classes.Mine" in samefold("predict", entry["file"], "t.csv")[0]
    assert "own_classes" not in sys.modules
    assert predict(entry["file"], "t.csv", "--trust", "own_classes.Mine")[:3] == ["NA", "01", "猫"]


def test_scikit_learns_parts_need_no_trust(table, save):
    forest = {"estimator": "sklearn.ensemble.RandomForestClassifier", "params": {"n_estimators": 2}}
    steps = [{"estimator": "sklearn.feature_selection.SelectKBest", "params": {"k": 2}}]
    entry = save(table, ["forest"], {"forest": forest | {"steps": steps}})
    assert (entry["error"], entry["trust"]) == (None, [])


def test_trust_does_not_go_by_name_alone(tmp_path):
    path = tmp_path / "m.samefold"
    assert save_model(path, FunctionTransformer(dump_svmlight_file))
    with pytest.raises(InputError, match="dump_svmlight_file"):
        load_model(path)

    imported_there = type("Dataset", (), {"__module__": "samefold.evaluation.model"})
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": 1}))
        archive.writestr("model.skops", skops.io.dumps(imported_there()))
    with pytest.raises(InputError, match="--trust"):
        load_model(path)


def test_other_files_are_refused(table, save, samefold):
    content = save(table)["file"].read_bytes()
    Path("cut").write_bytes(content[:-100])
    assert "truncated" in samefold("predict", "cut", "t.csv")[0]
    with zipfile.ZipFile("new", "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": FORMAT_VERSION + 1}))
    assert "newer Samefold" in samefold("predict", "new", "t.csv")[0]


def test_a_model_of_format_1_still_opens(table, predict):
    """Never make this file anew: it stands for the models that users have saved."""
    model = Path(__file__).with_name("format_1.samefold")
    assert predict(model, "t.csv") == ["NA", "01", "猫"] * 6


def test_probabilities_the_studys_metrics_and_unseen_labels(save, samefold, capsys):
    Path("t.csv").write_text("x,y\n" + "".join(f"{i}.5,{'ab'[i > 7]}\n" for i in range(12)))
    model = save({"path": "t.csv"}, ["lda"], metrics=["roc_auc"])["file"]
    Path("new.csv").write_text("x,y\n0,a\n9,a\n8,b\n11,b\n5,c\n")
    capsys.readouterr()
    predict_file(model, Path("new.csv"), {}, None, [], probabilities=True)
    table, remarks = capsys.readouterr()
    for row in csv.DictReader(table.splitlines()):
        assert float(row["probability_a"]) + float(row["probability_b"]) == pytest.approx(1)
        assert float(row[f"probability_{row['prediction']}"]) > 0.5
    assert "never saw the labels 'c'" in remarks and "ROC AUC: 75.00%" in remarks

    model = save({"path": "t.csv"}, ["svm"], {"svm": "sklearn.svm.SVC"})["file"]
    assert "gives none" in samefold("predict", model, "new.csv", "--probabilities")[0]


def test_out_replaces_only_earlier_predictions(table, save, samefold):
    model = save(table, **NEAREST)["file"]
    for _ in range(2):
        assert samefold("predict", model, "t.csv", "--out", "p.csv")[0] == 0
    Path("p.csv").write_text("my own notes")
    assert samefold("predict", model, "t.csv", "--out", "p.csv")[0] == 0
    assert Path("p.edited.csv").read_text() == "my own notes"
    Path("other.csv").write_text("more data")
    assert "overwrite" in samefold("predict", model, "t.csv", "--out", "other.csv")[0]
    assert Path("other.csv").read_text() == "more data"


def test_a_users_features_need_trust(table, save, predict, samefold):
    savemat("t.mat", {"X": RANDOM.random((12, 5)), "Y": Y})
    entry = save({"path": "t.mat", "features": "own_classes.steps"}, **NEAREST)
    assert "--trust own_classes.steps" in samefold("predict", entry["file"], "t.mat")[0]
    assert predict(entry["file"], "t.mat", "--trust", *entry["trust"]) == LABELS
