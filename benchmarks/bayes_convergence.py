"""Whether the printed iMMLDP's chains agree, from 10 and from 2 starting clusters."""

from functools import partial

import numpy as np
from common import cpu_seconds, downloaded, keel_table, print_table

from samefold import InfiniteMMLDP
from samefold.datasets.readers.read import read_dataset
from samefold.datasets.sources import defined
from samefold.methods.folds import holdout
from samefold.settings.loading import load_configuration

PRINTED = load_configuration().settings.methods["immldp_paper"].params
SPLITS = {"three_clusters": 1, "heart": 3, "twonorm": 1}  # Heart mixes most slowly


def measure(name, data, seed):
    train, test = holdout(data.y, 0.5, seed)
    model = InfiniteMMLDP(**PRINTED, random_state=seed)
    seconds = cpu_seconds(partial(model.fit, data.X[train], data.y[train]))
    counts = np.median(model.traces_["active_clusters"][:, model.burn_in :], axis=1)
    accuracy = 100 * model.score(data.X[test], data.y[test])
    agree = model.rhat_ < 1.1 and np.ptp(counts) <= 1
    measured = [f"{model.rhat_:.3f}", *counts.astype(int), "yes" if agree else "no"]
    return [name, seed, *measured, f"{accuracy:.1f}", f"{seconds:.0f}"]


if __name__ == "__main__":
    datasets = {
        "three_clusters": defined.three_clusters(),
        "heart": read_dataset(downloaded("heart") / "heart.statlog.arff"),
        "twonorm": keel_table("twonorm"),
    }
    starts = [f"Clusters from {count}" for count in PRINTED["start_clusters"]]
    print_table(
        ["Dataset", "Seed", "R-hat", *starts, "Agree", "Accuracy (%)", "CPU seconds"],
        (
            measure(name, data, seed)
            for name, data in datasets.items()
            for seed in range(SPLITS[name])
        ),
    )
