"""Score against time."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import LogLocator, NullLocator

from samefold.report.figures.layout import add_legend, legend_shape, point_style
from samefold.report.items import Plot
from samefold.report.statistics.analysis import Analysis
from samefold.report.statistics.ranking import Ranking
from samefold.report.style import new_figure

HEADINGS = {"train_seconds": "Tuning and fitting (s)", "predict_seconds": "Prediction (s)"}


def time_plot(analysis: Analysis) -> Iterator[Plot]:
    results, metric = analysis.results, analysis.metric
    means = Ranking(analysis, metric, analysis.whole).means
    means = {m: mean for m, mean in means.items() if not results.study.methods[m].predictions}
    if not means:
        return
    methods, timings = list(means), results.timings
    timings = timings.assign(train_seconds=timings["tune_seconds"] + timings["fit_seconds"])
    medians = timings.groupby(["method", "dataset"])[list(HEADINGS)].median()
    numbers = medians.groupby("method").mean().loc[methods].clip(lower=1e-7)
    numbers[metric.name] = [metric.scale * mean for mean in means.values()]

    n_columns, legend_height = legend_shape(results, methods, wide=True)
    figure = new_figure(2, 2.1 + legend_height)
    for axes, column in zip(figure.subplots(1, 2, sharey=True), HEADINGS, strict=True):
        for method, row in numbers.iterrows():
            axes.plot(row[column], row[metric.name], markersize=6, **point_style(results, method))
        low, high = numbers[column].min() / 2, numbers[column].max() * 2
        axes.set(xscale="log", xlim=(low, high), xlabel=HEADINGS[column])
        steps = (1, 2, 5) if np.log10(high / low) < 2 else (1,)
        axes.xaxis.set(major_locator=LogLocator(subs=steps), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter("{x:g}")
        axes.margins(y=0.1)
        axes.grid()
    figure.axes[0].set_ylabel(metric.heading)
    add_legend(figure, results, methods, n_columns, lines=False)
    pooled = ", averaged over datasets" if len(results.datasets) > 1 else ""
    caption = f"Mean {metric.label} against the median wall time per split{pooled}."
    yield Plot("accuracy_against_time", figure, caption, numbers.reset_index())
