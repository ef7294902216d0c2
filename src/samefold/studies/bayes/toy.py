"""The paper's figures of its two-dimensional example."""

from collections.abc import Iterator

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.style import method_style, new_figure
from samefold.studies.bayes.lines import DEGREES, best_cut, best_cuts

METHOD = "immldp_paper"


def data_and_clusters(results: StudyResults) -> Iterator[Plot]:
    for dataset, kept in _kept_points(results):
        if "train_cluster" not in kept:
            continue
        figure = new_figure(columns=2, height=3.2)
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        colours = np.array([style["color"] for style in mpl.rcParams["axes.prop_cycle"]])
        _scatter(left, kept, colours[kept["train_class"] % len(colours)], "Classes")
        palette = np.array(mpl.color_sequences["tab10"])
        _scatter(right, kept, palette[kept["train_cluster"] % 10], "iMMLDP's clusters")
        left.set_ylabel("x2")
        left.legend([f"Class {name}" for name in results.classes(dataset)[:2]])
        caption = (
            "The first split's training rows, and their clusters in one posterior draw. Filled and "
            "open markers are the two classes. The paper found four clusters."
        )
        numbers = pd.DataFrame(kept["train_points"], columns=["x1", "x2"]).assign(
            label=np.array(results.classes(dataset))[kept["train_class"]],
            cluster=kept["train_cluster"] + 1,
        )
        yield Plot(f"clusters_{dataset}", figure, caption, numbers)


def projection_angles(results: StudyResults) -> Iterator[Plot]:
    for dataset, kept in _kept_points(results):
        points, classes = kept["test_points"], kept["test_class"]
        curve = 100 * best_cuts(points, classes)
        fisher = fisher_angle(kept["train_points"], kept["train_class"])
        figure = new_figure()
        axes = figure.subplots()
        axes.plot(DEGREES, curve, "-", color="0.4", marker="", label="One global projection")
        marks = {
            "Best angle": (curve.argmax(), curve.max(), "*"),
            "LDA's angle": (np.degrees(fisher), 100 * best_cut(points, classes, fisher), "D"),
        }
        for name, (angle, value, marker) in marks.items():
            axes.plot(angle, value, "k", marker=marker, ls="", label=f"{name}: {value:.1f}%")
        if METHOD in results.methods and "test_correct" in kept:
            value, colour = (
                100 * kept["test_correct"].mean(),
                method_style(results, METHOD)["color"],
            )
            axes.axhline(value, color=colour, label=f"{results.label(METHOD)}: {value:.1f}%")
        axes.set(xlabel="Angle of the projection (°)", ylabel="Accuracy (%)", ylim=(50, 102))
        axes.set_xticks(range(0, 181, 45))
        axes.legend(loc="center", bbox_to_anchor=(0.5, 0.64))
        caption = (
            "Accuracy on the first split's test rows along each direction. Each cut is the best "
            "for those very rows, so the curve bounds every global linear method from above. "
            "The paper's bound, on its own data, is 63%."
        )
        numbers = pd.DataFrame({"degrees": DEGREES, "accuracy": curve})
        yield Plot(f"projection_angle_{dataset}", figure, caption, numbers)


def fisher_angle(points: np.ndarray, classes: np.ndarray) -> float:
    gap = points[classes == 1].mean(axis=0) - points[classes == 0].mean(axis=0)
    across, up = np.linalg.lstsq(np.cov(points.T), gap)[0]
    return float(np.arctan2(up, across) % np.pi)


def _kept_points(results: StudyResults) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    """For each two-class dataset, what iMMLDP kept or, failing that, another method."""
    for dataset in results.datasets:
        methods = sorted(results.methods, key=lambda method: method != METHOD)
        found = ((method, results.kept(dataset, method)) for method in methods)
        method, kept = next(((m, k) for m, k in found if "test_points" in k), ("", {}))
        if kept and len(results.classes(dataset)) == 2:
            own = ("train_cluster", "test_correct")
            yield dataset, {k: v for k, v in kept.items() if method == METHOD or k not in own}


def _scatter(axes: Axes, kept: dict[str, np.ndarray], colours: np.ndarray, title: str) -> None:
    for code in (0, 1):
        own = kept["train_class"] == code
        fill = "none" if code else colours[own]
        across, up = kept["train_points"][own].T
        axes.scatter(across, up, 12, facecolors=fill, edgecolors=colours[own], linewidths=0.6)
    axes.set(title=title, xlabel="x1", aspect="equal")
