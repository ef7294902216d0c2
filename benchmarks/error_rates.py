"""How often the tests call equal classifiers different, and how often they find a real gain.

Each trial draws a new dataset and fits real classifiers on Samefold's splits. Two classifiers
read the same shared features, and each some of its own. Where their own features are equally
informative, neither is better; where one's are more so, it has a noisy gain. A steady gain is
that of a classifier over a copy of itself that errs on a further 5% of the rows.

Run: python benchmarks/error_rates.py [trials]
"""

import sys
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from common import print_table

from samefold.datasets.dataset import Dataset
from samefold.evaluation.splits import Split, make_splits
from samefold.report.statistics.bootstrap import paired_bootstrap, suits_bootstrap
from samefold.report.statistics.estimates import ALPHA, corrected_t

N_ROWS, N_SHARED, N_OWN = 400, 6, 2
STEADY_GAIN = 0.05
CASES = ("Equal", "Steady gain", "Noisy gain")
SPLITS = {
    "5 folds": {"kind": "kfold", "folds": 5},
    "5 folds × 2": {"kind": "kfold", "folds": 5, "repeats": 2},
    "10 folds × 10": {"kind": "kfold", "folds": 10, "repeats": 10},
    "holdout 80% × 10": {"kind": "holdout", "train": 0.8, "repeats": 10},
    "holdout 50% × 10": {"kind": "holdout", "train": 0.5, "repeats": 10},
    "holdout 40% × 10": {"kind": "holdout", "train": 0.4, "repeats": 10},
    "30% per class × 10": {"kind": "per_class", "train": 0.3, "repeats": 10},
    "2 per class × 10": {"kind": "per_class", "train": 2, "repeats": 10},
    "one split, 70%": {"kind": "holdout", "train": 0.7},
    "one split, 2 per class": {"kind": "per_class", "train": 2},
}
Classifier = Callable[[np.ndarray, np.ndarray], Callable[[Split], np.ndarray]]


def nearest_mean(X: np.ndarray, y: np.ndarray) -> Callable[[Split], np.ndarray]:
    members = np.eye(y.max() + 1)[y]

    def predict(split: Split) -> np.ndarray:
        trained = members[split.train]
        means = trained.T @ X[split.train] / trained.sum(axis=0)[:, None]
        return (X[split.test] @ means.T - np.sum(means**2, axis=1) / 2).argmax(axis=1)

    return predict


def nearest_neighbour(X: np.ndarray, y: np.ndarray) -> Callable[[Split], np.ndarray]:
    X = X.astype(np.float32)
    closeness = X @ X.T - np.sum(X**2, axis=1) / 2
    return lambda split: y[split.train[closeness[split.test][:, split.train].argmax(axis=1)]]


# The classifier, its classes, their spread, and how much wider a better method's own features are.
PROBLEMS: dict[str, tuple[Classifier, int, float, float]] = {
    "nearest mean, 2 classes": (nearest_mean, 2, 0.33, 1.75),
    "nearest neighbour, 40 classes": (nearest_neighbour, 40, 1.55, 1.3),
}


def draw_views(
    rng: np.random.Generator, y: np.ndarray, spread: float, advantage: float
) -> list[np.ndarray]:
    """The features of a method, of its equal, and of a better one."""
    # Fixed centres, the same for each method's own features: only the noise differs.
    centres = np.random.default_rng(0).normal(size=(y.max() + 1, N_SHARED + N_OWN))
    centres = (spread * (centres - centres.mean(axis=0)) / centres.std(axis=0))[y]
    shared = centres[:, :N_SHARED] + rng.normal(size=(N_ROWS, N_SHARED))
    return [
        np.hstack([shared, factor * centres[:, N_SHARED:] + rng.normal(size=(N_ROWS, N_OWN))])
        for factor in (1, 1, advantage)
    ]


def rejections(gains: list[np.ndarray], splits: list[Split]) -> list[float]:
    """By Samefold's test, the corrected t-test and the plain one, from gains per test row."""
    values = np.array([gain.mean() for gain in gains])
    n_train, n_test = np.mean([(len(s.train), len(s.test)) for s in splits], axis=0)
    ours = corrected = corrected_t(values, n_test / n_train, 1 / n_test)
    if suits_bootstrap(len(splits), n_train, n_test):
        rows = np.concatenate([split.test for split in splits])
        moves = np.concatenate([(gain - gain.mean()) / len(gain) for gain in gains])
        influence = np.bincount(rows, moves)[np.unique(rows)] / len(splits)
        ours = paired_bootstrap(values, influence, n_train / n_test, 1 / n_test)
    tests = (ours, corrected, corrected_t(values, 0))
    return [test.p < ALPHA if test.testable else np.nan for test in tests]


def simulate(problem: str, trials: int, designs: dict[str, dict] = SPLITS) -> dict[str, np.ndarray]:
    """For each design and each of CASES: the three tests' rates, and the mean gain."""
    classifier, n_classes, spread, advantage = PROBLEMS[problem]
    rng, y = np.random.default_rng(1), np.arange(N_ROWS) % n_classes
    data = Dataset(np.zeros((N_ROWS, 1)), y)
    # Rows are drawn independently, so keeping the splits makes no trial depend on another.
    divisions = {name: make_splits(data, design, 0) for name, design in designs.items()}
    outcomes = defaultdict(list)
    for _ in range(trials):
        methods = [classifier(X, y) for X in draw_views(rng, y, spread, advantage)]
        luck = rng.random(N_ROWS)
        for name, splits in divisions.items():
            first, equal, better = (
                [(predict(split) == y[split.test]).astype(float) for split in splits]
                for predict in methods
            )
            spoilt = luck < STEADY_GAIN / np.concatenate(first).mean()
            cases = [
                list(map(np.subtract, equal, first)),
                [hits * spoilt[split.test] for hits, split in zip(first, splits, strict=True)],
                list(map(np.subtract, better, first)),
            ]
            outcomes[name].append(
                [[*rejections(gains, splits), np.concatenate(gains).mean()] for gains in cases]
            )
    return {name: np.mean(rows, axis=0) for name, rows in outcomes.items()}


if __name__ == "__main__":
    for problem in PROBLEMS:
        print(f"{problem.capitalize()}: per cent of trials, as Samefold / corrected t / plain t\n")
        rows = []
        for name, cases in simulate(problem, int(sys.argv[1]) if sys.argv[1:] else 2000).items():
            texts = [[f"{100 * value:.1f}".replace("nan", "–") for value in case] for case in cases]
            rows.append([name, *(" / ".join(case[:3]) for case in texts), texts[-1][-1]])
        print_table(["Splits", *CASES, "Its size (points)"], rows)
