"""The critical-difference diagram."""

from collections.abc import Iterator
from math import ceil, nan

import pandas as pd

from samefold.report.figures.layout import point_style, shortened, text_line
from samefold.report.items import Plot
from samefold.report.statistics.analysis import Analysis
from samefold.report.statistics.ranking import NEMENYI, WILCOXON, Ranking
from samefold.report.style import new_figure

FEWEST_DATASETS = 3
BAR_SPACING = 0.45  # in rows


def rank_diagram(analysis: Analysis) -> Iterator[Plot]:
    results, overall = analysis.results, Ranking(analysis, analysis.metric, analysis.whole)
    n_datasets, n_methods = len(results.datasets), len(overall.order)
    if n_datasets < FEWEST_DATASETS or not overall.across:
        return
    ranks = pd.Series(overall.across.mean_ranks)[overall.order]
    by_wilcoxon = overall.test == WILCOXON
    critical = nan if by_wilcoxon else overall.across.critical_difference()
    bars = [(ranks[run[0]], ranks[run[-1]]) for run in overall.ties()]
    links = [(ranks[first], ranks[second]) for first, second in overall.ties_outside_runs()]
    half, top = ceil(n_methods / 2), BAR_SPACING * (len(bars) + len(links) + 1) + 0.4
    labels = [f"{shortened(results.label(m))} ({rank:.2f})" for m, rank in ranks.items()]
    wide = n_methods > 6 or max(map(len, labels)) > 16
    figure = new_figure(1 + wide, (top + half + 2.5) * text_line() * 1.15)
    axes = figure.subplots()

    overhang = 0.06 * (n_methods - 1)
    left, right = 1 - overhang, n_methods + overhang
    rows = [top + min(i, n_methods - 1 - i) for i in range(n_methods)]
    for position, (method, rank) in enumerate(ranks.items()):
        style, row = point_style(results, method), rows[position]
        edge = left if position < half else right
        axes.plot([rank, rank, edge], [0, row, row], "-", marker="", color=style["color"], lw=0.8)
        axes.plot(edge, row, clip_on=False, **style)
    for level, ends in enumerate(bars, 1):
        height = [BAR_SPACING * level] * 2
        axes.plot(ends, height, "-", marker="", color="black", lw=2.2, solid_capstyle="round")
    for level, ends in enumerate(links, len(bars) + 1):
        axes.plot(ends, [BAR_SPACING * level] * 2, ":", marker="o", ms=2.5, color="black", lw=0.8)

    axes.set(xlim=(left, right), ylim=(top + half - 0.5, 0))
    axes.set_xticks(range(1, n_methods + 1, ceil(n_methods / 20)))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    note = f" (critical difference {critical:.2f})" if overall.test == NEMENYI else ""
    axes.set_xlabel(f"Mean rank{note}")
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, n_methods))
    other_side = axes.secondary_yaxis("right")
    other_side.spines["right"].set_visible(False)
    for side, part in ((axes, slice(half)), (other_side, slice(half, None))):
        side.set_yticks(rows[part], labels[part])
        side.tick_params(axis="y", length=0, pad=6)

    caption = f"Mean ranks by {analysis.metric.label} over {n_datasets} datasets; 1 is best."
    if overall.tested:
        test = "Wilcoxon's test, Holm-adjusted," if by_wilcoxon else "Nemenyi's test"
        caption += f" A bar joins methods that {test} cannot tell apart at the 5% level."
    else:
        caption += " With so few datasets no test could tell any apart."
    if links:
        caption += " A dotted line joins only the two at its ends."
    numbers = ranks.rename_axis("method").reset_index(name="mean_rank")
    numbers["critical_difference"] = critical
    numbers["tied_with_best"] = [overall.tied_with_best(method) for method in overall.order]
    yield Plot("critical_difference", figure, caption, numbers)
