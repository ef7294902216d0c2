"""A tuned RBF SVM as one would script it: GridSearchCV, with joblib over the splits.

Each pickle in the folder holds a table, its splits with their inner folds, and the grid.
"""

import argparse
import csv
import pickle
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC


def preprocessing(categorical):
    if not categorical:
        return StandardScaler()
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((encoder, categorical), remainder=StandardScaler())


def tuned_svm(X, y, categorical, inner_folds, grid, svm):
    prepared = preprocessing(categorical).fit_transform(X)
    gammas = np.array(grid["gamma_factor"]) / (prepared.shape[1] * prepared.var())
    pipeline = Pipeline([("prepare", preprocessing(categorical)), ("svm", svm)])
    settings = {"svm__C": grid["C"], "svm__gamma": gammas}
    return GridSearchCV(pipeline, settings, cv=inner_folds, error_score="raise").fit(X, y)


def accuracy(task, split, svm):
    X, y, (train, test, inner_folds) = task["X"], task["y"], split
    model = tuned_svm(X[train], y[train], task["categorical"], inner_folds, task["grid"], svm)
    return model.score(X[test], y[test])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("--intelex", action="store_true")
    options = parser.parse_args()
    svm = SVC()
    if options.intelex:
        import sklearnex.svm

        svm = sklearnex.svm.SVC(n_jobs=1)
    tasks = {file.stem: pickle.loads(file.read_bytes()) for file in options.folder.glob("*.pickle")}
    work = [(name, split) for name, task in tasks.items() for split in task["splits"]]
    scores = Parallel(options.jobs)(delayed(accuracy)(tasks[n], split, svm) for n, split in work)
    with (options.folder / "scores.csv").open("w", newline="") as file:
        rows = [(name, score) for (name, _), score in zip(work, scores, strict=True)]
        csv.writer(file).writerows([("dataset", "accuracy"), *rows])


if __name__ == "__main__":
    main()
