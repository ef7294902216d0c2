"""Wall times of the commands."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from common import print_table
from sklearn.datasets import make_classification

# What a user would write instead of `samefold compare`: the same models, grids and folds.
SCRIPT = """
import sys, pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

X = pd.read_csv(sys.argv[1])
y, Cs = X.pop("label"), [0.001, 0.01, 0.1, 1, 10, 100]
folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=int(sys.argv[2]))
neighbours = {"n_neighbors": [1, 3, 5, 9, 15, 25], "weights": ["uniform", "distance"]}
for model, grid in [
    (LinearDiscriminantAnalysis(), {}),
    (LogisticRegression(), {"C": [*Cs, 1000]}),
    (KNeighborsClassifier(), neighbours),
    (LinearSVC(), {"C": Cs}),
    (SVC(), {"C": Cs[2:], "gamma": [g / X.shape[1] for g in (0.25, 1, 4)]}),
]:
    search = make_pipeline(StandardScaler(), GridSearchCV(model, grid, cv=3))
    print(cross_val_score(search, X, y, cv=folds, n_jobs=-1).mean())
"""


def seconds(folder: Path, *arguments: object, runs: int = 1) -> str:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return f"{min(times):.2f}"


def commands(folder: Path, sizes: list[int]) -> Iterator[tuple[str, ...]]:
    def samefold(*arguments: object, runs: int = 1) -> str:
        return seconds(folder, "-m", "samefold", *arguments, runs=runs)

    yield "`samefold --help`", samefold("--help", runs=3), ""
    for rows in sizes:
        X, y = make_classification(rows, 20, n_informative=8, n_classes=3, random_state=rows)
        file, size = f"table{rows}.csv", f"{rows:,} × 20"
        pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(folder / file, index=False)
        compare = ["compare", file, "--methods", "lda,logistic,knn,linear_svm,rbf_svm"]
        script = seconds(folder, "-c", SCRIPT, file, 2 if rows <= 5_000 else 1)
        yield f"`inspect`, {size}", samefold("inspect", file, runs=3), ""
        yield f"`compare` with five baselines, {size}", samefold(*compare), script
        yield f"The same again, {size}", samefold(*compare), ""
        model = f"results/table{rows}/models/table{rows}.samefold"
        yield f"`predict`, {size}", samefold("predict", model, file), ""
        yield f"`compare` with its defaults, {size}", samefold("compare", file, "--out", "all"), ""

    study = {"studies": {"trivial": {"datasets": "iris_sepals", "methods": "lda"}}}
    (folder / "trivial.yaml").write_text(json.dumps(study))
    for title in ("A trivial study", "The same again"):
        yield title, samefold("run", "trivial.yaml", "--out", "trivial"), ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 10_000])
    with TemporaryDirectory() as scratch:
        measured = commands(Path(scratch), parser.parse_args().rows)
        print_table(["Command", "Seconds", "A scikit-learn script"], measured)
