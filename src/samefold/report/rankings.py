"""The rankings that tables and figures show."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from math import floor, isnan, log10

import numpy as np

from samefold.metrics.built_in import ALWAYS_SCORED
from samefold.metrics.metric import Metric
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.ranking import Ranking

SIGNIFICANT_DIGITS = 4


class Rankings:
    """A study's rankings, each made once. Every metric has one number of decimals throughout."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.results = analysis, analysis.results
        self.main, *others = [_with_even_digits(analysis, m) for m in analysis.metrics.values()]
        self.metrics = [self.main, *sorted(others, key=lambda m: m.name in ALWAYS_SCORED)]
        self.of: Callable[[Metric, Scope], Ranking] = cache(partial(Ranking, analysis))
        self.overall = self.of(self.main, analysis.whole)

    def cells(self, metric: Metric) -> list[Ranking]:
        return [self.of(metric, cell) for cell in self.analysis.whole.cells()]

    def by_dataset(self, metric: Metric) -> list[Ranking]:
        return [self.of(metric, part) for part in self.analysis.whole.by_dataset()]


def _with_even_digits(analysis: Analysis, metric: Metric) -> Metric:
    if metric.digits is not None or metric.percent:
        return metric
    sizes = np.abs(analysis.per_fit(metric, analysis.whole, analysis.results.methods))
    largest = np.max(sizes, where=sizes > 0, initial=0)
    if not 1e-6 < largest < 1e9:  # such values are shown with an exponent
        return metric
    return replace(metric, digits=max(SIGNIFICANT_DIGITS - 1 - floor(log10(largest)), 0))


def splits_phrase(analysis: Analysis) -> str:
    """Name what a standard deviation is taken over."""
    noun = "seeds" if analysis.results.study.settings.split.kind == "fixed" else "splits"
    counts = {analysis.count_splits(dataset) for dataset in analysis.results.datasets}
    return f"{analysis.n_splits:,} {noun}" if len(counts) == 1 else noun


def standing(ranking: Ranking, method: str) -> int | None:
    """Return how a method stands against the reference, or None if that was not tested."""
    named = ranking.analysis.results.study.settings.reference
    if named and not ranking.reference_is_named:  # it has no score here
        return None
    if not ranking.metric.direction or method not in ranking.means:
        return None
    if method == ranking.reference or isnan(ranking.p(method, ranking.reference)):
        return None
    if not named and method in ranking.best:
        return 0
    return ranking.standing(method, ranking.reference)
