"""Tables and figures of what the mixtures found."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from samefold.report.items import Plot, Table
from samefold.report.results import StudyResults
from samefold.report.style import new_figure

METHOD = "immldp_paper"
TRACES = {
    "log_likelihood": "Labels' log-likelihood per row",
    "log_density": "Inputs' log density per row",
    "active_clusters": "Clusters",
}


def cluster_accuracy(results: StudyResults) -> Iterator[Table]:
    for dataset, kept in _kept(results):
        sizes = np.bincount(kept["train_cluster"])
        largest = np.argsort(-sizes, kind="stable")
        listed = {str(cluster + 1): [cluster] for cluster in largest}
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
        kept = results.kept(dataset, method)
        if "train_cluster" not in kept or kept["trace_active_clusters"].max() == 1:
            continue
        counts = pd.crosstab(kept["train_cluster"], kept["train_class"]).to_numpy()
        purity = 100 * counts.max(axis=1).sum() / counts.sum()
        ends = kept["trace_active_clusters"][:, -1]
        fits = results.scores.query("dataset == @dataset and method == @method")
        fits = fits[fits["condition"] == results.conditions[0]]
        rows.append(
            {
                "Dataset": dataset,
                "Method": results.label(method),
                "Clusters": f"{fits['clusters'].median():g}",
                "R-hat": f"{fits['r_hat'].median():.2f}",
                "Chains end with": f"{ends.min():g} to {ends.max():g}",
                "Purity (%)": f"{purity:.0f}",
            }
        )
    if not rows:
        return
    caption = (
        "In the first condition: the clusters with at least 2% of the training rows, and split "
        "R-hat, as medians over the splits. Then, for the first split, the range of that count "
        "over the chains, and the share of rows that are of their cluster's commonest class. Where "
        "R-hat is above 1.1 the chains have not mixed, and the count may depend on their start."
    )
    yield Table("cluster_summary", pd.DataFrame(rows), caption)


def traces(results: StudyResults) -> Iterator[Plot]:
    for dataset, kept in _kept(results):
        figure = new_figure(columns=2, height=2.2)
        n_chains, n_sweeps = kept["trace_moved"].shape
        numbers = pd.DataFrame({"sweep": np.arange(1, n_sweeps + 1)})
        # The inputs' density is first computed when the clusters first move.
        kept["trace_log_density"][kept["trace_log_density"] == 0] = np.nan
        panels = figure.subplots(1, len(TRACES), sharex=True)
        for axes, (name, heading) in zip(panels, TRACES.items(), strict=True):
            for chain, trace in enumerate(kept[f"trace_{name}"], start=1):
                axes.plot(numbers["sweep"], trace, "-", marker="", linewidth=0.6)
                numbers[f"{name}_{chain}"] = trace
            axes.set(xlabel="Sweep", ylabel=heading)
        panels[-1].set_ylim(bottom=0)
        panels[-1].legend([f"Chain {chain + 1}" for chain in range(n_chains)])
        caption = (
            f"The chains of iMMLDP on {dataset}, first split and condition. They start from "
            "different numbers of clusters, and the first one predicts."
        )
        yield Plot(f"traces_{dataset}", figure, caption, numbers)


def _kept(results: StudyResults) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    for dataset in results.datasets if METHOD in results.methods else ():
        if "train_cluster" in (kept := results.kept(dataset, METHOD)):
            yield dataset, kept
