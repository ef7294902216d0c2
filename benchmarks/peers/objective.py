"""The same comparison as a benchopt benchmark, with datasets/ and solvers/."""

from benchopt import BaseObjective


class StoredSplits:
    def __init__(self, splits):
        self.splits = splits

    def get_n_splits(self, **_):
        return len(self.splits)

    def split(self, *_):
        return iter(self.splits)


class Objective(BaseObjective):
    name = "accuracy"
    sampling_strategy = "run_once"

    def set_data(self, X, y, categorical, splits, grid):
        self.X, self.y, self.categorical, self.grid = X, y, categorical, grid
        self.cv = StoredSplits(splits)

    def split(self, fold, X, y):
        train, test, inner_folds = fold
        return X[train], y[train], X[test], y[test], inner_folds

    def get_objective(self):
        X, y, self.X_test, self.y_test, inner_folds = self.get_split(self.X, self.y)
        return {"problem": (X, y, self.categorical, inner_folds, self.grid)}

    def evaluate_result(self, model):
        return {"value": model.score(self.X_test, self.y_test)}
