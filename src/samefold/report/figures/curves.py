"""Curves of the score over noise level, training size, views, or any other factor."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from samefold.metrics.metric import Metric
from samefold.report.figures.drawing import MOST_PANELS, Drawing, line_looks, point_looks
from samefold.report.figures.lines import Panel, Scale, line_drawings
from samefold.report.rankings import Rankings
from samefold.report.statistics.analysis import Scope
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
MOST_TICKS = 9
POINT_COLUMNS = ["dataset", "part", "method", "x", "score"]
Steps = dict[Any, list[str]]  # a place on the x axis: the conditions averaged there


def condition_plots(rankings: Rankings) -> Iterator[Drawing]:
    analysis, results, metric = rankings.analysis, rankings.results, rankings.main
    for name, heading, steps in _factors(results.study.conditions):
        if len(steps) < 2:
            continue
        parts = {"": steps} if name.startswith("noise") else _by_noise(steps)
        points = [
            (dataset, part, method, x, analysis.mean(metric, Scope((dataset,), (*names,)), method))
            for dataset in results.datasets
            for part, some in parts.items()
            for method in results.methods
            for x, names in some.items()
        ]
        is_pooled = any(len(names) > 1 for some in parts.values() for names in some.values())
        pooled = ", averaged over the other conditions" if is_pooled else ""
        caption = f"Mean {metric.label} by {_in_sentence(heading)}{pooled}."
        yield from score_curves(rankings, metric, name, heading, points, caption)


def score_curves(
    rankings: Rankings,
    metric: Metric,
    name: str,
    heading: str,
    points: list[tuple[Any, ...]],
    caption: str,
) -> Iterator[Drawing]:
    """Draw a panel for each dataset and part, or for many datasets their mean.

    Each of the points has POINT_COLUMNS. A part is the ending of a panel's title.
    """
    frame = pd.DataFrame(points, columns=POINT_COLUMNS, dtype=object)
    frame["score"] = frame["score"].astype(float) * metric.scale
    n_datasets = frame["dataset"].nunique()
    shown = frame
    if n_datasets > 1 and n_datasets * frame["part"].nunique() > MOST_PANELS:
        groups = frame.groupby(["part", "method", "x"], sort=False)["score"]
        shown = groups.mean().where(groups.count() == n_datasets).reset_index()
        shown["dataset"] = f"Mean over {n_datasets} datasets"
        frame = pd.concat([frame, shown])
    scored = shown.dropna()
    if scored.empty:
        return
    panels = []
    for (dataset, part), rows in shown.groupby(["dataset", "part"], sort=False):
        positions, scale = _x_axis(list(dict.fromkeys(rows["x"])))
        lines = {}
        for method, line in rows.groupby("method", sort=False):
            x, y = line["x"].map(positions).to_numpy(float), line["score"].to_numpy(float)
            if not np.isnan(y).all():
                lines[method] = np.sort(x), y[np.argsort(x)]
        if lines:
            panels.append(Panel(dataset + part, lines, scale=scale))
    methods = list(scored["method"])
    # Views have no order, so nothing joins their points.
    looks = point_looks(rankings, methods) if name == "views" else line_looks(rankings, methods)
    frame = frame.assign(dataset=frame["dataset"] + frame["part"]).drop(columns="part")
    numbers = frame.rename(columns={"score": metric.name})
    yield from line_drawings(name, panels, looks, (heading, metric.heading), caption, numbers)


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


def _x_axis(values: list[Any]) -> tuple[dict[Any, float], Scale]:
    """Give each value a position. Numbers keep their spacing; `clean` stands beyond them."""
    numbers = sorted(value for value in values if not isinstance(value, str))
    positions: dict[Any, float] = {value: place for place, value in enumerate(values)}
    if not numbers or set(values) - {*numbers, CLEAN}:
        return positions, Scale({p: str(value) for value, p in positions.items()}, has_names=True)
    positions = {number: number for number in numbers}
    low, high = numbers[0], numbers[-1]
    if CLEAN in values:
        positions[CLEAN] = high + ((high - low) / 3 or 1)
    ticks = {p: value if value == CLEAN else f"{value:.3g}" for value, p in positions.items()}
    ticks |= {number: f"{number:g}" for number in numbers if number >= 1000}
    is_log = CLEAN not in values and low > 0 and np.median(numbers) < high / 5 and high >= 30 * low
    has_few = len(ticks) <= MOST_TICKS or CLEAN in values
    return positions, Scale(ticks if has_few else None, is_log=bool(is_log))
