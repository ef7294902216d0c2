"""The hybrid SVM with its defaults against the tuned RBF SVM, on the same 70/30 splits.

python benchmarks/piecewise_accuracy.py [repeats]
"""

import sys

import numpy as np
from common import accuracy_of, evaluate, keel_table, print_table

STUDIED = ("banana", "ring", "phoneme", "magic", "spambase")
HELD_OUT = ("penbased", "texture", "vowel", "movement_libras", "wdbc", "german")
METHODS = ("linear_svm", "svm_tree", "hybrid_svm", "rbf_svm")


def accuracies(name: str, repeats: int) -> list[float]:
    data, split = keel_table(name), {"kind": "holdout", "train": 0.7, "repeats": repeats}
    fits = [evaluate(method, data, split) for method in METHODS]
    means = [100 * np.mean([accuracy_of(record) for record in own]) for own in fits]
    return [*means, means[-2] - means[-1]]


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    for names in (STUDIED, HELD_OUT):
        table = np.array([accuracies(name, repeats) for name in names])
        rows = zip([*names, "Mean"], [*table, table.mean(axis=0)], strict=True)
        print_table(
            ["Data", *METHODS, "Hybrid minus RBF"],
            ([name, *(f"{value:z.1f}" for value in row)] for name, row in rows),
        )
