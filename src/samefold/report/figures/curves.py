"""Curves over noise level, training size, views and swept parameters."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from samefold.files import slug
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Metric
from samefold.report.figures.layout import (
    add_legend,
    legend_shape,
    panel_pages,
    set_labels,
    set_title,
    shortened,
)
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.style import method_style
from samefold.settings.description import ConditionDescription

NOISE_HEADINGS = {
    "gaussian": "Gaussian noise (standard deviation)",
    "salt_pepper": "Salt-and-pepper noise (fraction)",
    "snr": "Signal-to-noise ratio (dB)",
    "occlusion": "Occlusion (fraction of the image)",
    "label": "Label noise (fraction changed)",
}
SIDES = {"both": "", "train": " in training rows", "test": " in test rows"}
CLEAN = "clean"
MOST_MARKERS = 12  # on one line
MOST_TICKS = 8
Steps = dict[Any, list[str]]  # a place on the x axis: the conditions averaged there


def condition_plots(analysis: Analysis) -> Iterator[Plot]:
    results, metric = analysis.results, analysis.metric
    for name, heading, steps in _factors(results.study.conditions):
        if len(steps) < 2:
            continue
        panels = {"": steps} if name.startswith("noise") else _by_noise(steps)
        points = [
            (
                dataset + noise,
                method,
                x,
                analysis.mean(metric, Scope((dataset,), (*names,)), method),
            )
            for dataset in results.datasets
            for noise, panel in panels.items()
            for method in results.methods
            for x, names in panel.items()
        ]
        is_pooled = any(len(names) > 1 for panel in panels.values() for names in panel.values())
        pooled = ", averaged over the other conditions" if is_pooled else ""
        caption = f"Mean {metric.label} by {_in_sentence(heading)}{pooled}."
        yield from _curves(results, metric, name, heading, points, caption)


def sweep_plots(analysis: Analysis) -> Iterator[Plot]:
    results = analysis.results
    if not any(method.sweep for method in results.study.methods.values()):
        return
    for position, condition in enumerate(results.conditions):
        yield from _sweeps_under(analysis, condition, f"_{slug(condition)}" if position else "")


def _sweeps_under(analysis: Analysis, condition: str, ending: str) -> Iterator[Plot]:
    results = analysis.results
    metric = analysis.metric if analysis.metric.name in results.sweeps else BUILT_IN["accuracy"]
    sweeps = results.sweeps[results.sweeps["condition"] == condition]
    fits = sweeps.groupby(["dataset", "method", "setting"], sort=False)[metric.name]
    means = fits.mean().where(fits.count() == analysis.n_splits)
    swept: dict[str, dict[tuple[Any, ...], list[float]]] = defaultdict(lambda: defaultdict(list))
    for (dataset, method, setting), mean in means.items():
        for parameter, value in json.loads(setting).items():
            x = value if type(value) in (int, float) else str(value)
            swept[parameter][dataset, method, x].append(mean)
    for parameter, found in swept.items():
        if len({x for _, _, x in found}) < 2:
            continue
        caption = f"Mean {metric.label} on test rows by {parameter}"
        if len(results.conditions) > 1:
            caption += f" ({condition})"
        if any(len(values) > 1 for values in found.values()):
            caption += ", averaged over the other swept parameters"
        caption += ". No ranking uses these scores."
        points = [(*key, float(np.mean(values))) for key, values in found.items()]
        name = f"sweep_{parameter}{ending}"
        yield from _curves(results, metric, name, parameter, points, caption)


def _factors(conditions: dict[str, ConditionDescription]) -> Iterator[tuple[str, str, Steps]]:
    def steps(key: str, noise: tuple[str, str] | None = None, unset: Any = None) -> Steps:
        found = defaultdict(list)
        for name, condition in conditions.items():
            if not noise or (condition.noise, condition.rows) in (noise, ("none", "both")):
                value = getattr(condition, key)
                found[unset if value is None else value].append(name)
        return found

    for kind, heading in NOISE_HEADINGS.items():
        for rows, side in SIDES.items():
            levels = steps("level", (kind, rows), CLEAN if kind == "snr" else 0)
            if rows == "both" or kind == "label":
                yield f"noise_{kind}", heading, levels
            else:
                yield f"noise_{kind}_{rows}", heading.replace(" (", f"{side} ("), levels
    sizes = steps("train_size", unset=1)
    if max(sizes) < 1:
        shares = {round(100 * size, 6): names for size, names in sizes.items()}
        yield "training_size", "Share of each class used for training (%)", shares
    else:
        mixed = {f"{s:g}" if s >= 1 else f"{100 * s:g}%": names for s, names in sizes.items()}
        yield "training_size", "Training samples per class", sizes if min(sizes) >= 1 else mixed
    yield "views", "Views", steps("views")


def _by_noise(steps: Steps) -> dict[str, Steps]:
    """Group the steps under each noise, by the ending of its panel's title."""
    panels: dict[str, Steps] = defaultdict(lambda: defaultdict(list))
    for x, names in steps.items():
        for name in names:
            panels[f", {name.partition(',')[0]}"][x].append(name)
    return panels if len(panels) > 1 else {"": steps}


def _in_sentence(heading: str) -> str:
    words = heading.partition(" (")[0]
    return words if words.startswith("Gaussian") else words.lower()


def _curves(
    results: StudyResults,
    metric: Metric,
    name: str,
    heading: str,
    points: list[tuple[Any, ...]],
    caption: str,
) -> Iterator[Plot]:
    frame = pd.DataFrame(points, columns=["dataset", "method", "x", metric.name], dtype=object)
    frame[metric.name] = frame[metric.name].astype(float) * metric.scale
    scored = frame.dropna()
    if scored.empty:
        return
    methods = [method for method in results.methods if method in set(scored["method"])]
    datasets = list(dict.fromkeys(scored["dataset"]))
    wide = len(datasets) > 1 or len(methods) > 8
    n_columns, legend_height = legend_shape(results, methods, wide)
    height = 1.5 if len(datasets) > 6 else 2.2 + 0.6 * (len(methods) > 8)
    pages = panel_pages(name, datasets, 3 + (len(datasets) > 6), height, legend_height + 0.1, wide)
    for stem, figure, placed in pages:
        for axes, dataset in placed:
            panel = frame[frame["dataset"] == dataset]
            positions = _set_x_axis(axes, list(dict.fromkeys(panel["x"])))
            for method, line in panel.groupby("method", sort=False):
                x, y = line["x"].map(positions).to_numpy(float), line[metric.name].to_numpy()
                style = method_style(results, method)
                style["markevery"] = 1 + len(x) // MOST_MARKERS
                if name == "views":  # which have no order
                    style["linestyle"] = "none"
                axes.plot(np.sort(x), y[np.argsort(x)], **style)
            axes.grid(axis="y")
            axes.locator_params(axis="y", nbins=5)
            set_title(axes, dataset)
        set_labels(figure, placed, heading, metric.heading)
        add_legend(figure, results, methods, n_columns, lines=name != "views")
        shown = frame[frame["dataset"].isin([dataset for _, dataset in placed])]
        yield Plot(stem, figure, caption, shown)


def _set_x_axis(axes: Axes, values: list[Any]) -> dict[Any, float]:
    """Return each value's position. Numbers keep their spacing; `clean` stands beyond them."""
    numbers = sorted(value for value in values if not isinstance(value, str))
    if not numbers or set(values) - {*numbers, CLEAN}:
        labels = [shortened(str(value), 20) for value in values]
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(values)), labels, **(slant if len("".join(labels)) > 20 else {}))
        return {value: position for position, value in enumerate(values)}
    positions: dict[Any, float] = {number: number for number in numbers}
    if CLEAN in values:
        positions[CLEAN] = numbers[-1] + ((numbers[-1] - numbers[0]) / 3 or 1)
    elif numbers[0] > 0 and np.median(numbers) < numbers[-1] / 5 and numbers[-1] >= 30 * numbers[0]:
        axes.set_xscale("log")
        axes.minorticks_off()
        return positions
    if len(positions) <= MOST_TICKS or CLEAN in values:
        ticks = _spaced(positions)
        axes.set_xticks(
            [positions[t] for t in ticks], [t if t == CLEAN else f"{t:g}" for t in ticks]
        )
    return positions


def _spaced(positions: dict[Any, float]) -> list[Any]:
    """Pick the values whose labels have room, from the right."""
    room = (max(positions.values()) - min(positions.values())) / MOST_TICKS
    kept: list[Any] = []
    for value in reversed(positions):
        if not kept or positions[kept[-1]] - positions[value] >= room:
            kept.append(value)
    return kept
