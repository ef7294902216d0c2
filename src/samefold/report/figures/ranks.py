"""The critical-difference diagram, in one column."""

from collections.abc import Iterator
from functools import partial
from math import ceil, floor, nan

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from samefold.report.figures.drawing import Drawing, Look, point_looks
from samefold.report.figures.sheet import blank_figure
from samefold.report.figures.text import font_size, line_height, text_height, text_width, wrapped
from samefold.report.rankings import Rankings
from samefold.report.statistics.ranking import NEMENYI, WILCOXON

FEWEST_DATASETS = 3
TEXT = "ytick.labelsize"
# In inches.
BAR_SPACING, OVERHANG, PAD, TICK_ROOM = 0.055, 0.27, 0.04, 0.16
LONGEST_LABEL = 0.28  # of the figure's width
Span = tuple[float, float]


def rank_diagram(rankings: Rankings) -> Iterator[Drawing]:
    overall, n_datasets = rankings.overall, len(rankings.results.datasets)
    if n_datasets < FEWEST_DATASETS or not overall.across:
        return
    ranks = {method: overall.across.mean_ranks[method] for method in overall.order}
    by_wilcoxon = overall.test == WILCOXON
    critical = nan if by_wilcoxon else overall.across.critical_difference()
    bars = [(ranks[run[0]], ranks[run[-1]]) for run in overall.ties()]
    links = [(ranks[first], ranks[second]) for first, second in overall.ties_outside_runs()]

    caption = f"Mean ranks by {overall.metric.label} over {n_datasets} datasets; 1 is best."
    if overall.tested:
        test = "Wilcoxon's test, Holm-adjusted," if by_wilcoxon else "Nemenyi's test"
        caption += f" A bar joins methods that {test} cannot tell apart at the 5% level."
    else:
        caption += " With so few datasets no test could tell any apart."
    if links:
        caption += " A dotted line joins only the two at its ends."
    heading = "Mean rank"
    if overall.test == NEMENYI:
        heading += f" (critical difference {critical:.2f})"
    numbers = pd.DataFrame({"method": list(ranks), "mean_rank": list(ranks.values())})
    numbers["critical_difference"] = critical
    numbers["tied_with_best"] = [overall.tied_with_best(method) for method in ranks]
    draw = partial(_draw, ranks, point_looks(rankings, overall.order), bars, links, heading)
    yield Drawing("critical_difference", draw, caption, numbers)


def _draw(
    ranks: dict[str, float],
    looks: dict[str, Look],
    bars: list[Span],
    links: list[Span],
    heading: str,
) -> Figure:
    """The y axis counts inches down from the axis of ranks."""
    figure = blank_figure(1)
    axes, width = figure.subplots(), figure.get_figwidth()
    labels = {m: wrapped(looks[m].label, LONGEST_LABEL * width, TEXT) for m in ranks}
    methods, half = list(ranks), ceil(len(ranks) / 2)
    sides = {-1: methods[:half], 1: methods[: half - 1 : -1]}
    margins = {
        side: max(text_width(labels[method], TEXT) for method in some) + OVERHANG + 2.5 * PAD
        for side, some in sides.items()
    }
    low = floor(min(ranks.values()))
    high = max(ceil(max(ranks.values())), low + 1)
    per_inch = (high - low) / (width - sum(margins.values()))

    depth, size = 0.0, font_size(TEXT)
    for side, some in sides.items():
        edge = (low if side < 0 else high) + side * OVERHANG * per_inch
        row = BAR_SPACING * (len(bars) + len(links) + 1) + PAD
        for method in some:
            height = text_height(labels[method], TEXT) + PAD
            y, rank = row + height / 2, ranks[method]
            colour = looks[method].style["color"]
            axes.plot(
                [rank, rank, edge], [0, y, y], "-", marker="", c=colour, lw=0.7, clip_on=False
            )
            outer, inner = ("right", "left")[::-side]
            x = edge + side * PAD * per_inch
            axes.text(x, y, labels[method], ha=outer, va="center", size=size, linespacing=0.95)
            axes.text(edge, y - 0.025, f"{rank:.2f}", ha=inner, size=size - 1)
            row += height
        depth = max(depth, row)
    for level, ends in enumerate([*bars, *links], 1):
        heights = [BAR_SPACING * level] * 2
        if level <= len(bars):
            axes.plot(ends, heights, "-k", marker="", lw=2, solid_capstyle="round", clip_on=False)
        else:
            axes.plot(ends, heights, ":ok", markersize=2, lw=0.8, clip_on=False)

    axes.set(xlim=(low, high), ylim=(depth, 0), yticks=[])
    axes.set_xticks(np.arange(low, high + 1, ceil(TICK_ROOM * per_inch)))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xlabel(heading)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    total = depth + line_height() + line_height(TEXT) + 0.2
    figure.set_figheight(total)
    figure.subplots_adjust(
        margins[-1] / width, PAD / total, 1 - margins[1] / width, (depth + PAD) / total
    )
    return figure
