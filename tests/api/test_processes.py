"""`samefold.compare` in workers, in a notebook, without Unix, and beside the command."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import samefold

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
X = np.random.default_rng(0).normal(size=(40, 3))
Y = np.arange(40) % 2
SEEN = []

# Python imports this in every process. Windows makes its pipes without Unix sockets, so a socket
# pair, which has no address, stands in for them.
WITHOUT_UNIX = """
import os, socket, sys, subprocess, multiprocessing.popen_spawn_posix

def refuse(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], (str, bytes)):
        raise OSError("there are no Unix sockets")

sys.addaudithook(refuse)
del os.fork, os.forkpty
sys.modules["fcntl"] = None
"""
SCRIPT = """
import os, samefold
from sklearn.datasets import load_iris
from sklearn.neighbors import NearestCentroid

class Mine(NearestCentroid):
    def fit(self, X, y):
        assert not hasattr(os, "fork") and os.getpid() != PARENT
        return super().fit(X, y)

PARENT = os.getpid()
X, y = load_iris(return_X_y=True)
results = samefold.compare(X, y, [Mine(), "lda"], split=2, save_model="lda", jobs=2, timeout=60)
assert (results.scores["status"] == "ok").all(), results.scores["message"]
results.save("out")
assert samefold.load_results("out").answer == results.answer
assert len(samefold.load_model("out/models/data.samefold").predict(X)) == 150
"""


class Hoarder:
    """It is right on every row that any earlier fit has shown it."""

    labels = {}  # noqa: RUF012

    def fit(self, X, y):
        assert not SEEN
        SEEN.append(X)
        self.labels.update(zip(X[:, 0], y, strict=True))

    def predict(self, X):
        return np.array([self.labels.get(value, 0) for value in X[:, 0]])


class Unruly:
    def __init__(self, way):
        self.way = way

    def fit(self, X, y):
        if self.way == "hang":
            time.sleep(600)
        if self.way == "crash":
            os._exit(3)

    def predict(self, X):
        return np.zeros(len(X), int)


def test_splits_share_no_class_attributes_or_globals():
    results = samefold.compare(X, Y, [Hoarder], scale="none", jobs=1, progress=False)
    assert results.scores["accuracy"].tolist() == [0.5] * 10
    assert not Hoarder.labels and not SEEN


def test_a_hang_or_a_crash_costs_its_own_row():
    methods = {way: Unruly(way) for way in ("hang", "crash", "fine")}
    with pytest.warns(UserWarning):
        results = samefold.compare(
            X, Y, methods, split={"kind": "holdout"}, timeout=2, jobs=2, progress=False
        )
    status = dict(zip(results.scores["method"], results.scores["status"], strict=True))
    assert status == {"hang": "timeout", "crash": "failed", "fine": "ok"}


def test_a_worker_is_reused_only_while_alive_and_in_the_same_folder(tmp_path, monkeypatch):
    def place(model, train, test):
        return {"pid": os.getpid(), "in_tmp": Path.cwd() == tmp_path}

    def fit_in_a_worker():
        options = {"split": {"kind": "holdout"}, "jobs": 2, "progress": False}
        [row] = samefold.compare(X, Y, [Unruly("fine")], metrics=[place], **options).scores.iloc
        assert row["status"] == "ok"
        return row

    first = fit_in_a_worker()
    assert fit_in_a_worker()["pid"] == first["pid"] != os.getpid()
    os.kill(int(first["pid"]), signal.SIGTERM)
    assert fit_in_a_worker()["pid"] != first["pid"]
    monkeypatch.chdir(tmp_path)
    assert fit_in_a_worker()["in_tmp"]


def test_the_manuals_example_runs_in_a_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    cells = re.findall(r"^```python\n(.*?)^```", MANUAL.read_text("utf-8"), re.M | re.S)
    cells.append("assert (results.scores['status'] == 'ok').all()")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert "jobs=2" in cells[1]
    assert "ROC AUC" in notebook.cells[1].outputs[-1]["data"]["text/html"]
    assert "image/png" in notebook.cells[2].outputs[-1]["data"]


def test_it_needs_no_fork_fcntl_or_unix_socket(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_UNIX)
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_the_command_gives_the_same_scores(project):
    project.add_table("t", rows=61, classes="abc")
    frame = pd.read_csv(project.folder / "t.csv")
    frame.loc[::7, "q"] = np.nan
    frame.insert(0, "site", np.resize(["north", "south", "east", "west"], 61))
    frame.to_csv(project.folder / "t.csv", index=False)
    methods = ["knn", "sklearn.tree.ExtraTreeClassifier"]
    options = ["--methods", ",".join(methods), "--metric", "roc_auc", "--seed", "3"]
    project.samefold("compare", "t.csv", "--label", "label", *options)

    y = frame.pop("label")
    ours = samefold.compare(frame, y, methods, metric="roc_auc", seed=3, jobs=1, progress=False)
    theirs = samefold.load_results(project.folder / "results" / "t")
    pd.testing.assert_frame_equal(
        ours.scores.drop(columns="dataset"), theirs.scores.drop(columns="dataset")
    )
