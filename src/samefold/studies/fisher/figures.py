"""The paper's line chart."""

from collections.abc import Iterator

from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.style import method_style, new_figure


def line_chart(results: StudyResults) -> Iterator[Plot]:
    fits = results.scores.groupby(["dataset", "method"])["pairwise_accuracy"]
    means = 100 * fits.mean(skipna=False).unstack().loc[results.datasets, results.methods]
    figure = new_figure(columns=2)
    axes = figure.subplots()
    for method in results.methods:
        axes.plot(means[method], label=results.label(method), **method_style(results, method))
    axes.set_ylabel("Mean pairwise accuracy (%)")
    figure.legend(loc="outside right center")
    caption = "Mean accuracy over each dataset's two-class problems, as the paper charts it."
    yield Plot("pairwise_line_chart", figure, caption, means.reset_index())
