"""Scores over swept parameters: a curve for each, and a heat map for each pair."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from samefold.files import slug
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Metric
from samefold.report.figures.cells import colour_cells, write_cells
from samefold.report.figures.curves import score_curves
from samefold.report.figures.drawing import MOST_PANELS, Drawing, condition_note
from samefold.report.figures.sheet import Sheet
from samefold.report.figures.text import shortened, text_width
from samefold.report.rankings import Rankings

NO_RANKING = "No ranking uses these scores."
Value = float | str


class Swept(NamedTuple):
    dataset: str
    method: str
    setting: dict[str, Value]
    mean: float  # NaN if it failed on any split


class Surface(NamedTuple):
    title: str
    scores: np.ndarray  # a row for each of `up`
    across: list[str]
    up: list[str]


def sweep_plots(rankings: Rankings) -> Iterator[Drawing]:
    for position, condition in enumerate(rankings.results.conditions):
        yield from _sweeps_under(rankings, condition, f"_{slug(condition)}" if position else "")


def _sweeps_under(rankings: Rankings, condition: str, ending: str) -> Iterator[Drawing]:
    metric, swept = _swept(rankings, condition)
    for parameter in dict.fromkeys(name for point in swept for name in point.setting):
        found = _by(swept, parameter)
        if len({x for _, _, x in found}) < 2:
            continue
        points = [(d, "", m, x, float(np.mean(means))) for (d, m, x), means in found.items()]
        caption = _caption(metric, parameter + condition_note(rankings, condition), found)
        name = f"sweep_{parameter}{ending}"
        yield from score_curves(rankings, metric, name, parameter, points, caption)


def surface_plots(rankings: Rankings) -> Iterator[Drawing]:
    metric, swept = _swept(rankings, rankings.results.conditions[0])
    varied = [
        [name for name, values in method.sweep.items() if len(values) > 1]
        for method in rankings.results.study.methods.values()
    ]
    for pair in dict.fromkeys(pair for names in varied for pair in combinations(names, 2)):
        found = _by(swept, *pair)
        rows = [(*key, metric.scale * np.mean(means)) for key, means in found.items()]
        frame = pd.DataFrame(rows, columns=["dataset", "method", "x", "y", "score"], dtype=object)
        frame = shown = frame.astype({"score": float})
        n_datasets = frame["dataset"].nunique()
        if n_datasets > 1 and n_datasets * frame["method"].nunique() > MOST_PANELS:
            groups = frame.groupby(["method", "x", "y"], sort=False)["score"]
            shown = groups.mean().where(groups.count() == n_datasets).reset_index()
            shown["dataset"] = f"Mean over {n_datasets} datasets"
            frame = pd.concat([frame, shown])
        surfaces = [
            _surface(f"{dataset}: {rankings.results.label(method)}", some)
            for (dataset, method), some in shown.groupby(["dataset", "method"], sort=False)
            if some["score"].notna().any()
        ]
        if not surfaces:
            continue
        caption = _caption(metric, " and ".join(pair) + condition_note(rankings), found)
        caption += " A frame marks the best setting."
        draw = partial(_draw, surfaces, pair, metric.heading, metric.direction)
        numbers = frame.set_axis(["dataset", "method", *pair, metric.name], axis=1)
        yield Drawing(f"surface_{pair[0]}_{pair[1]}", draw, caption, numbers)


def _swept(rankings: Rankings, condition: str) -> tuple[Metric, list[Swept]]:
    """Return the study's metric if sweeps have it, or else accuracy, and its mean scores."""
    results = rankings.results
    if not any(method.sweep for method in results.study.methods.values()):
        return rankings.main, []
    metric = rankings.main if rankings.main.name in results.sweeps else BUILT_IN["accuracy"]
    sweeps = results.sweeps[results.sweeps["condition"] == condition]
    fits = sweeps.groupby(["dataset", "method", "setting"], sort=False)[metric.name]
    swept = []
    for (dataset, method, setting), mean, count in fits.agg(["mean", "count"]).itertuples():
        values = {
            k: v if type(v) in (int, float) else str(v) for k, v in json.loads(setting).items()
        }
        is_whole = count == rankings.analysis.count_splits(dataset)
        swept.append(Swept(dataset, method, values, mean if is_whole else nan))
    return metric, swept


def _by(swept: list[Swept], *parameters: str) -> dict[tuple[Any, ...], list[float]]:
    """Group the means by dataset, method and the values of the parameters."""
    found = defaultdict(list)
    for dataset, method, setting, mean in swept:
        if setting.keys() >= set(parameters):
            found[dataset, method, *(setting[name] for name in parameters)].append(mean)
    return found


def _caption(metric: Metric, by: str, found: dict[Any, list[float]]) -> str:
    caption = f"Mean {metric.label} on test rows by {by}"
    if any(len(means) > 1 for means in found.values()):
        caption += ", averaged over the other swept parameters"
    return f"{caption}. {NO_RANKING}"


def _surface(title: str, rows: pd.DataFrame) -> Surface:
    across, up = (_ordered(rows[name]) for name in ("x", "y"))
    scores = np.full((len(up), len(across)), nan)
    for x, y, score in rows[["x", "y", "score"]].itertuples(index=False):
        scores[up.index(y), across.index(x)] = score
    return Surface(title, scores, list(map(_shown, across)), list(map(_shown, up)))


def _ordered(column: pd.Series) -> list[Value]:
    values = list(dict.fromkeys(column))
    return values if any(isinstance(value, str) for value in values) else sorted(values)


def _shown(value: Value) -> str:
    if isinstance(value, str):
        return shortened(value, 0.7)
    return f"{value:g}" if abs(value) >= 100 else f"{value:.3g}"


def _draw(surfaces: list[Surface], pair: tuple[str, str], heading: str, direction: int) -> Figure:
    """One surface is coloured by its scores; several, by each score's distance from their best."""
    sheet = Sheet([surface.title for surface in surfaces], narrowest=1.7)
    width = (sheet.width - 1) / sheet.n_columns - 0.3
    bests = [direction * np.nanmax(direction * surface.scores) for surface in surfaces]
    alone = len(surfaces) == 1
    shown = [s.scores - (0 if alone else best) for s, best in zip(surfaces, bests, strict=True)]
    # Most colours go to scores near the best, or one poor corner would leave all else alike.
    power = 1 if alone else 3.0**direction
    norm = PowerNorm(power, min(map(np.nanmin, shown)), max(map(np.nanmax, shown)))
    colours = "viridis" if direction > 0 else "viridis_r"
    for axes, surface, values, best in zip(sheet.panels, surfaces, shown, bests, strict=True):
        cells = colour_cells(axes, values, norm, colours)
        room = width / len(surface.across)
        crowded = max(map(text_width, surface.across)) > room
        axes.set_xticks(range(len(surface.across)), surface.across, rotation=90 * crowded)
        axes.set_yticks(range(len(surface.up)), surface.up)
        if alone and room > 0.24 and len(surface.up) <= 12:
            write_cells(axes, cells, values, ".1f" if np.nanmax(np.abs(values)) > 2 else ".2f")
        y, x = np.argwhere(surface.scores == best)[0] + 0.5
        corners = [x - 1, x, x, x - 1, x - 1], [y - 1, y - 1, y, y, y - 1]
        axes.plot(*corners, "-", marker="", color="black", clip_on=False, zorder=3)
    sheet.add_colour_bar(cells, heading if alone else f"{heading}, less the best")
    sheet.finish(*pair, height=min(0.85 * width, 2.2))
    return sheet.figure
