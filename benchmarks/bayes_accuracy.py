"""Default settings on tables that played no part in choosing them, and on the toy and Monk1.

Name other methods as arguments to measure those instead.
"""

import sys

import numpy as np
from common import accuracy_of, evaluate, keel_table, print_table

from samefold.datasets.sources import defined

HELD_OUT = ("penbased", "texture", "vowel", "movement_libras", "wdbc", "german")
MODELS = ["immldp", "isvm", "dpmnl", "immbpfa", "km_mmldp", "mmldp", "bsdr"]
METHODS = sys.argv[1:] or [*MODELS, "linear_svm", "rbf_svm"]


def accuracies(dataset, repeats):
    split = {"kind": "holdout", "train": 0.5, "repeats": repeats}
    return [
        100 * np.mean([accuracy_of(fit) for fit in evaluate(method, dataset, split)])
        for method in METHODS
    ]


def show(rows):
    print_table(["Dataset", *METHODS], ([name, *np.round(row, 1)] for name, row in rows.items()))


if __name__ == "__main__":
    held_out = {name: accuracies(keel_table(name, 2000), 3) for name in HELD_OUT}
    show(held_out | {"Mean": np.mean(list(held_out.values()), axis=0)})
    show(
        {load.__name__: accuracies(load(), 10) for load in (defined.three_clusters, defined.monk1)}
    )
