import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import samefold
from samefold.evaluation.fitting import Fitter


class Recorder(ClassifierMixin, BaseEstimator):
    """Notes what reaches it. The first column of X numbers the rows, from 0.5 in steps of 1."""

    def __init__(self, setting=0):
        self.setting = setting

    def fit(self, X, y, order=None):
        self.classes_ = np.unique(y)
        self.seen_ = {"X": X, "y": y, "rows": X[:, 0].astype(int), "order": order, "asked": []}
        RUNS[-1][1].append(self.seen_)
        return self

    def predict(self, X):
        self.seen_["asked"].append(X)
        return np.zeros(len(X), int)


RUNS = []


@pytest.fixture
def record(monkeypatch):
    """Compare a tuned Recorder. Gives results, and each split with its fits, the final last."""
    run = Fitter.run

    def noting(self, split, inputs=None):
        RUNS.append((split, []))
        return run(self, split, inputs)

    monkeypatch.setattr(Fitter, "run", noting)
    monkeypatch.setattr("samefold.api.comparison.freeze", lambda fitter, *_: Frozen(fitter))
    monkeypatch.setattr("samefold.api.running.thaw", lambda frozen: frozen.fitter)

    def compare(X, y, **settings):
        RUNS.clear()
        results = samefold.compare(
            X,
            y,
            {"recorder": Recorder()},
            grids={"recorder": {"setting": [0, 1]}},
            scale="none",
            jobs=1,
            progress=False,
            **settings,
        )
        assert set(results.scores["status"]) == {"ok"}
        return results, list(RUNS)

    return compare


class Frozen:
    """Stands for a pickle, so that the Recorder's notes stay in this process."""

    def __init__(self, fitter):
        self.fitter = fitter
