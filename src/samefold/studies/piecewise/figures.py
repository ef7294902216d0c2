"""The paper's figures, and those that put its numbers in context."""

from collections.abc import Iterator
from math import ceil, sqrt

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import LogLocator

from samefold.report.items import Plot, Table
from samefold.report.results import StudyResults
from samefold.report.style import method_style, new_figure

PANELS_ACROSS = 4
EXAMPLES_ACROSS = 8


def prediction_cost(results: StudyResults) -> Iterator[Plot]:
    fits = results.scores.merge(results.timings)
    if fits.empty:
        return
    fits["microseconds"] = 1e6 * fits["predict_seconds"] / fits["n_test"]
    summary = {"accuracy": "mean", "microseconds": "median"}
    cells = fits.groupby(["dataset", "method"], sort=False).agg(summary).reset_index()
    figure = new_figure(columns=2, height=2.3)
    panels = figure.subplots(1, len(results.datasets), sharex=True, squeeze=False)[0]
    markers = {}
    for cell in cells.itertuples():
        axes = panels[results.datasets.index(cell.dataset)]
        style = method_style(results, cell.method) | {"linestyle": "none"}
        (markers[cell.method],) = axes.plot(cell.microseconds, 100 * cell.accuracy, **style)
        axes.set(title=cell.dataset, xscale="log")
        axes.margins(0.15)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.minorticks_off()
    panels[0].set_ylabel("Accuracy (%)")
    panels[len(panels) // 2].set_xlabel("Prediction time per row (µs)")
    labels = [results.label(method) for method in markers]
    figure.legend(markers.values(), labels, loc="outside upper center", ncols=len(labels))
    caption = "Accuracy against prediction time on each dataset. Times include preprocessing."
    yield Plot("prediction_cost", figure, caption, cells)


def decision_boundaries(results: StudyResults) -> Iterator[Plot]:
    shown = [
        ("\n".join(filter(None, [results.label(method), name])), regions, kept)
        for method, kept in _kept_with(results, "regions").items()
        for name, regions in zip(kept["names"], kept["regions"], strict=True)
    ]
    if not shown:
        return
    down = ceil(len(shown) / PANELS_ACROSS)
    figure = new_figure(columns=2, height=0.4 + 1.8 * down)
    classes = results.classes(results.datasets[0])
    for position, (title, regions, kept) in enumerate(shown):
        axes = figure.add_subplot(down, PANELS_ACROSS, position + 1, title=title)
        _draw_regions(axes, regions, kept, classes)
        if position % PANELS_ACROSS == 0:
            axes.set_ylabel(kept["columns"][1])
        if position >= len(shown) - PANELS_ACROSS:
            axes.set_xlabel(kept["columns"][0])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(classes))
    caption = "Decision regions on the first split, with its training rows."
    yield Plot("decision_boundaries", figure, caption)


def accuracy_by_split(results: StudyResults) -> Iterator[Plot | Table]:
    """The spread behind the first claim's single figure."""
    claim = results.study.settings.claims[0]
    fits = results.scores.query("status == 'ok'")
    accuracy = 100 * fits.loc[fits["method"] == claim.method, "accuracy"]
    if accuracy.empty or claim.reaches is None:
        return
    counts = accuracy.round(2).value_counts().sort_index()
    figure = new_figure()
    axes = figure.subplots()
    axes.bar(counts.index, counts, 1.6, color=method_style(results, claim.method)["color"])
    axes.axvline(claim.reaches, color="black", linestyle="--", label="The paper's split")
    axes.set(xlabel="Test accuracy (%)", ylabel="Splits")
    axes.locator_params(axis="y", integer=True)
    figure.legend(loc="outside upper center")
    caption = f"{results.label(claim.method)}: test accuracy over {len(accuracy)} random splits."
    yield Plot("accuracy_by_split", figure, caption, counts.reset_index())

    rows = [
        {
            "Method": results.label(method),
            "Lowest": f"{own.min():.1f}",
            "Mean": f"{own.mean():.1f}",
            "Highest": f"{own.max():.1f}",
            f"Splits at {claim.reaches}% or more": (
                f"{(own >= claim.reaches).sum()} of {len(own)}"
            ),
        }
        for method, own in (100 * fits["accuracy"]).groupby(fits["method"], sort=False)
    ]
    yield Table("split_range", pd.DataFrame(rows), "The range of test accuracy (%) over splits.")


def training_curves(results: StudyResults) -> Iterator[Plot]:
    networks = _kept_with(results, "test_curve")
    if not networks:
        return
    figure, curves = new_figure(columns=2), {}
    axes = figure.subplots()
    for method, kept in networks.items():
        epochs = pd.RangeIndex(1, len(kept["test_curve"]) + 1, name="epoch")
        for part, line in (("training", "--"), ("test", "-")):
            name = f"{results.label(method)}: {part}"
            curves[name] = pd.Series(100 * kept[f"{part}_curve"], epochs)
            style = method_style(results, method)
            style.update(linestyle=line, label=name)
            axes.plot(curves[name], **style)
    axes.set(xlabel="Epoch", ylabel="Accuracy (%)")
    axes.locator_params(axis="x", integer=True)
    figure.legend(loc="outside right center")
    caption = (
        "Accuracy by epoch, for the first seed. Training accuracy is taken on the batches, with "
        "dropout. Test accuracy chose nothing: the last epoch's network is the one reported."
    )
    yield Plot("training_curves", figure, caption, pd.DataFrame(curves).reset_index())


def example_predictions(results: StudyResults) -> Iterator[Plot]:
    """The paper's Figure 4, for the study's first network."""
    networks = _kept_with(results, "example_images")
    if not networks:
        return
    method, kept = next(iter(networks.items()))
    classes = np.array(results.classes(results.datasets[0]))
    examples = pd.DataFrame(
        {"label": classes[kept["example_labels"]], "answer": classes[kept["example_predictions"]]}
    )
    down = ceil(len(examples) / EXAMPLES_ACROSS)
    figure = new_figure(columns=2, height=1.2 * down)
    for position, (label, answer) in enumerate(examples.to_numpy()):
        axes = figure.add_subplot(down, EXAMPLES_ACROSS, position + 1)
        axes.imshow(kept["example_images"][position], cmap="gray")
        weight = "normal" if label == answer else "bold"
        axes.set_title(f"is: {label}\nsays: {answer}", fontsize="small", fontweight=weight)
        axes.set_axis_off()
    caption = (
        f"{results.label(method)}: its answers for the first test images of each class. "
        "Errors are bold."
    )
    yield Plot("example_predictions", figure, caption, examples)


def learned_atoms(results: StudyResults) -> Iterator[Plot]:
    dictionaries = _kept_with(results, "atoms")
    if not dictionaries:
        return
    figure = new_figure(columns=2, height=3.4)
    panels = figure.subplots(1, len(dictionaries), squeeze=False)[0]
    for axes, (method, kept) in zip(panels, dictionaries.items(), strict=True):
        axes.imshow(_mosaic(kept["atoms"]), cmap="gray", vmin=-1, vmax=1, interpolation="nearest")
        axes.set_title(results.label(method))
        axes.set_axis_off()
    yield Plot("atoms", figure, "The learned atoms, each scaled to its largest value.")


def _kept_with(results: StudyResults, name: str) -> dict[str, dict[str, np.ndarray]]:
    """By method, what its first fit on the first dataset kept, if that includes `name`."""
    kept = {method: results.kept(results.datasets[0], method) for method in results.methods}
    return {method: arrays for method, arrays in kept.items() if name in arrays}


def _draw_regions(
    axes: Axes, regions: np.ndarray, kept: dict[str, np.ndarray], classes: list[str]
) -> None:
    styles = [style for _, style in zip(classes, mpl.rcParams["axes.prop_cycle"](), strict=False)]
    colours = ListedColormap([style["color"] for style in styles])
    left, right, bottom, top = kept["ticks"][:, [0, -1]].ravel()
    extent = (left, right, bottom, top)
    axes.imshow(colours(regions), alpha=0.25, extent=extent, origin="lower", aspect="auto")
    axes.grid(False)
    for code, (name, style) in enumerate(zip(classes, styles, strict=True)):
        points = kept["points"][kept["labels"] == code]
        axes.plot(*points.T, label=name, **style | {"linestyle": "none", "markersize": 2})


def _mosaic(atoms: np.ndarray) -> np.ndarray:
    across = ceil(sqrt(len(atoms)))
    scaled = atoms / np.abs(atoms).max(axis=(1, 2), keepdims=True)
    tiles = np.pad(scaled, [(0, -len(atoms) % across), (0, 1), (0, 1)], constant_values=np.nan)
    return np.vstack([np.hstack(list(row)) for row in np.split(tiles, len(tiles) // across)])
