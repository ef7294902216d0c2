"""Tables and figures of what the mixtures found."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from samefold.report.items import Plot, Table
from samefold.report.results import StudyResults
from samefold.report.style import new_figure

METHOD = "immldp"
LISTED_CLUSTERS = 10


def cluster_accuracy(results: StudyResults) -> Iterator[Table]:
    for dataset, kept in _kept(results):
        sizes = np.bincount(kept["train_cluster"])
        largest = np.argsort(-sizes, kind="stable")
        listed = {str(cluster + 1): [cluster] for cluster in largest[:LISTED_CLUSTERS]}
        if len(rest := largest[LISTED_CLUSTERS:]):
            listed[f"{len(rest)} smaller"] = list(rest)
        rows = []
        for name, members in (listed | {"All": list(largest)}).items():
            trained = kept["train_class"][np.isin(kept["train_cluster"], members)]
            correct = kept["test_correct"][np.isin(kept["test_cluster"], members)]
            by_class = np.bincount(trained, minlength=len(results.classes(dataset)))
            accuracy = f"{100 * correct.mean():.1f}" if len(correct) else "–"
            rows.append([name, " / ".join(map(str, by_class)), len(correct), accuracy])
        columns = ["Cluster", "Training rows by class", "Test rows", "Accuracy (%)"]
        caption = (
            f"iMMLDP on {dataset}, first split and condition: its accuracy on the test rows that "
            "fall into each cluster of one posterior draw."
        )
        yield Table(f"cluster_accuracy_{dataset}", pd.DataFrame(rows, columns=columns), caption)


def cluster_summary(results: StudyResults) -> Iterator[Table]:
    rows = []
    for dataset, method in product(results.datasets, results.methods):
        if "train_cluster" in (kept := results.kept(dataset, method)):
            counts = pd.crosstab(kept["train_cluster"], kept["train_class"]).to_numpy()
            purity = 100 * counts.max(axis=1).sum() / counts.sum()
            measures = [int(kept["active_clusters"]), f"{purity:.0f}", f"{kept['rhat']:.2f}"]
            rows.append([dataset, results.label(method), *measures])
    if not rows:
        return
    columns = ["Dataset", "Method", "Active clusters", "Purity (%)", "R-hat"]
    caption = (
        "Clusters with at least 2% of the training rows, the share of rows that are of their "
        "cluster's commonest class, and split R-hat; in the first split and condition. "
        "R-hat well above 1 means that the chains have not mixed. The number of clusters then "
        "reflects the truncation, and is not an inferred quantity."
    )
    yield Table("cluster_summary", pd.DataFrame(rows, columns=columns), caption)


def traces(results: StudyResults) -> Iterator[Plot]:
    for dataset, kept in _kept(results):
        figure = new_figure()
        axes = figure.subplots()
        sweeps = np.arange(1, kept["trace"].shape[1] + 1)
        for position, truncation in enumerate(np.unique(kept["trace_truncation"])):
            own = kept["trace"][kept["trace_truncation"] == truncation]
            lines = axes.plot(sweeps, own.T, f"C{position}-", marker="", linewidth=0.6)
            lines[0].set_label(str(truncation))
        axes.set(xlabel="Sweep", ylabel="Log-likelihood per row")
        figure.legend(title="Clusters\nat most", loc="outside right center")
        caption = f"The hinge log-likelihood along each chain of iMMLDP on {dataset}, first split."
        numbers = pd.DataFrame(kept["trace"].T).add_prefix("chain_").assign(sweep=sweeps)
        yield Plot(f"traces_{dataset}", figure, caption, numbers)


def _kept(results: StudyResults) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    for dataset in results.datasets if METHOD in results.methods else ():
        if "train_cluster" in (kept := results.kept(dataset, METHOD)):
            yield dataset, kept
