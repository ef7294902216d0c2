"""The paper's line chart."""

from collections.abc import Iterator

from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.style import method_style, new_figure

METRIC = "pairwise_accuracy"


def line_chart(results: StudyResults) -> Iterator[Plot]:
    if METRIC not in results.scores:  # every fit failed
        return
    fits = results.scores.groupby(["dataset", "method"])[METRIC]
    means = 100 * fits.mean().where(fits.count() == fits.size()).unstack()
    means = means.loc[results.datasets, results.methods]
    figure = new_figure(columns=2)
    axes = figure.subplots()
    positions = range(len(means))
    for method in results.methods:
        style = method_style(results, method)
        if method == results.study.settings.reference:
            style["zorder"] = 3  # several lines nearly coincide
        axes.plot(positions, means[method], label=results.label(method), **style)
    axes.set_xticks(positions, means.index, rotation=25, ha="right", rotation_mode="anchor")
    axes.set_ylabel("Mean pairwise accuracy (%)")
    axes.grid(axis="y")
    figure.legend(loc="outside right center")
    caption = "Mean accuracy over each dataset's two-class problems, as the paper charts it."
    yield Plot("pairwise_line_chart", figure, caption, means.reset_index())
