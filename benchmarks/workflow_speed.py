"""Wall times of the commands, and how the workflow's overhead grows with the number of fits."""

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


def commands(folder: Path) -> Iterator[tuple[str, ...]]:
    yield "`samefold --help`", seconds(folder, "-m", "samefold", "--help", runs=3), ""
    for rows, repeats in ((1_000, 2), (10_000, 1)):
        X, y = make_classification(rows, 20, n_informative=8, n_classes=3, random_state=rows)
        file, size = f"table{rows}.csv", f"{rows:,} × 20"
        pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(folder / file, index=False)
        model = f"results/table{rows}/models/table{rows}.samefold"
        yield f"`inspect`, {size}", seconds(folder, "-m", "samefold", "inspect", file, runs=3), ""
        ours = seconds(folder, "-m", "samefold", "compare", file)
        yield f"`compare`, {size}", ours, seconds(folder, "-c", SCRIPT, file, repeats)
        yield f"`compare` again, {size}", seconds(folder, "-m", "samefold", "compare", file), ""
        yield f"`predict`, {size}", seconds(folder, "-m", "samefold", "predict", model, file), ""


def overhead(folder: Path) -> Iterator[tuple[str, ...]]:
    for repeats in (20, 200):
        name = f"repeats{repeats}"
        study = {
            "datasets": ["blobs"],
            "methods": ["fld4"],
            "split": {"folds": 10, "repeats": repeats},
        }
        datasets = {"blobs": {"loader": "samefold.datasets.sources.blobs.generate"}}
        (folder / "s.yaml").write_text(json.dumps({"datasets": datasets, "studies": {name: study}}))
        first, again = (seconds(folder, "-m", "samefold", "run", "s.yaml") for _ in range(2))
        yield f"{10 * repeats:,}", str(repeats), first, again


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print_table(["Command", "Seconds", "A scikit-learn script"], commands(Path(scratch)))
        print_table(["Trivial fits", "Jobs", "Seconds", "Rerun"], overhead(Path(scratch)))
