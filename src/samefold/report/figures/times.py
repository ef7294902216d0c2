"""Score against time."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from samefold.report.figures.drawing import MOST_IN_ONE_COLUMN, Drawing, Look, point_looks
from samefold.report.figures.sheet import Sheet
from samefold.report.rankings import Rankings

TITLES = {"train_seconds": "Tuning and fitting", "predict_seconds": "Prediction"}


def time_plot(rankings: Rankings) -> Iterator[Drawing]:
    results, metric, means = rankings.results, rankings.main, rankings.overall.means
    timings = results.timings
    methods = [method for method in means if method in set(timings["method"])]
    if not methods:
        return
    timings = timings.assign(train_seconds=timings["tune_seconds"] + timings["fit_seconds"])
    medians = timings.groupby(["method", "dataset"])[list(TITLES)].median()
    numbers = medians.groupby("method").mean().loc[methods].clip(lower=1e-7)
    numbers[metric.name] = [metric.scale * means[method] for method in methods]
    pooled = ", averaged over datasets" if len(results.datasets) > 1 else ""
    caption = f"Mean {metric.label} against the median wall time per split{pooled}."
    draw = partial(_draw, numbers.to_numpy(), point_looks(rankings, methods), metric.heading)
    yield Drawing("accuracy_against_time", draw, caption, numbers.reset_index())


def _draw(points: np.ndarray, looks: dict[str, Look], heading: str) -> Figure:
    """`points` has a row for each method: its two times and its score."""
    sheet = Sheet(list(TITLES.values()), wide=len(looks) > MOST_IN_ONE_COLUMN)
    for axes, seconds in zip(sheet.panels, points.T, strict=False):
        for x, y, look in zip(seconds, points[:, -1], looks.values(), strict=True):
            axes.plot(x, y, markersize=5.5, **look.style)
        low, high = seconds.min() / 2, seconds.max() * 2
        axes.set(xscale="log", xlim=(low, high), ymargin=0.1)
        steps = (1, 2, 5) if np.log10(high / low) < 2 else (1,)
        axes.xaxis.set(
            major_locator=LogLocator(subs=steps, numticks=9), minor_locator=NullLocator()
        )
        axes.xaxis.set_major_formatter(_plain)
        axes.grid()
    sheet.share_tick_labels()
    sheet.add_legend(looks.values())
    sheet.finish("Wall time (s)", heading, height=1.4)
    return sheet.figure


def _plain(seconds: float, position: float) -> str:
    return np.format_float_positional(seconds, precision=9, trim="-")
