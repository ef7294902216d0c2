"""Who leads, and who can be told from whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import isnan

import numpy as np

from samefold.metrics.metric import Metric
from samefold.report.statistics import ranks
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.estimates import ALPHA, Estimate, holm

Pair = tuple[str, str]


@dataclass(frozen=True)
class Difference:
    """A method's score less the reference's. Holm's procedure adjusts `p` and the interval."""

    estimate: Estimate
    p: float
    level: float
    bound: float  # no difference can be larger

    @property
    def significant(self) -> bool:
        return self.p < ALPHA

    @property
    def interval(self) -> tuple[float, float]:
        low, high = self.estimate.interval(self.level)
        return max(low, -self.bound), min(high, self.bound)


class Ranking:
    """The order of the methods that have a score for every fit in the scope."""

    def __init__(self, analysis: Analysis, metric: Metric, scope: Scope) -> None:
        self.analysis, self.metric, self.scope = analysis, metric, scope
        means = {m: analysis.mean(metric, scope, m) for m in analysis.results.methods}
        self.means = {method: mean for method, mean in means.items() if not isnan(mean)}
        self.order = sorted(self.means, key=lambda method: -self._merit(method))
        self.best = [m for m in self.order if self._merit(m) == self._merit(self.order[0])]
        named = analysis.results.study.settings.reference or ""
        self.reference_is_named = named in self.means
        self.reference: str = named if self.reference_is_named else next(iter(self.order), "")

    @cached_property
    def against_leader(self) -> dict[str, Difference]:
        """Any method might have come first, so the adjustment covers every pair."""
        pairs = list(combinations(self.order, 2))
        return self._differences(pairs, self.order[0]) if pairs else {}

    @cached_property
    def against_reference(self) -> dict[str, Difference]:
        if self.reference_is_named:
            return self._differences(self.reference_family(), self.reference)
        return self.against_leader

    def reference_family(self) -> list[Pair]:
        """List the comparisons for which tests against the reference are adjusted."""
        if self.reference_is_named:
            return [(self.reference, other) for other in self.order if other != self.reference]
        return list(combinations(self.order, 2))

    def tied_with_best(self, method: str) -> bool:
        """Tell whether no test separates a method from the best. The best is tied with itself."""
        if method in self.best:
            return True
        return method in self.means and not self.against_leader[method].significant

    def _merit(self, method: str) -> float:
        return round((self.metric.direction or 1) * self.means[method], ranks.DECIMALS)

    def _differences(self, pairs: Sequence[Pair], reference: str) -> dict[str, Difference]:
        estimates = [self.analysis.estimate(self.metric, self.scope, b, a) for a, b in pairs]
        adjusted, levels = holm([estimate.p for estimate in estimates])
        least, greatest = self.metric.bounds
        return {
            second: Difference(estimate, float(p), float(level), bound=greatest - least)
            for (first, second), estimate, p, level in zip(
                pairs, estimates, adjusted, levels, strict=True
            )
            if first == reference
        }


def cell_rankings(analysis: Analysis, metric: Metric) -> list[Ranking]:
    """Rank the methods on each dataset under each condition."""
    return [Ranking(analysis, metric, cell) for cell in analysis.whole.cells()]


class AcrossDatasets:
    """Friedman's test, then Wilcoxon's against the reference. It needs two ranked methods."""

    def __init__(self, ranking: Ranking) -> None:
        analysis, metric = ranking.analysis, ranking.metric
        parts = ranking.scope.by_dataset()
        merits = {
            method: metric.direction * np.array([analysis.mean(metric, p, method) for p in parts])
            for method in ranking.order
        }
        table = ranks.midranks(-np.column_stack(list(merits.values())))
        self.mean_ranks = dict(zip(merits, table.mean(axis=0).tolist(), strict=True))
        self.statistic, self.friedman_p = ranks.friedman(table)
        self.uses_friedman = len(merits) > 2
        unanimous = np.tile(np.arange(len(merits)) + 1.0, (len(parts), 1))
        self.friedman_can_reject = ranks.friedman(unanimous)[1] < ALPHA

        family = ranking.reference_family()
        self.datasets_needed = ranks.datasets_needed(len(family))
        self.enough_datasets = len(parts) >= self.datasets_needed
        self.p: dict[str, float] = {}  # empty where Wilcoxon's test is not made
        if self.enough_datasets and (self.friedman_p < ALPHA or not self.uses_friedman):
            adjusted, _ = holm([ranks.wilcoxon(merits[a] - merits[b]) for a, b in family])
            found = zip(family, adjusted.tolist(), strict=True)
            self.p = {second: p for (first, second), p in found if first == ranking.reference}
        # The reference's wins, ties and losses against each method.
        self.records = {
            method: [int(np.sum(signs == sign)) for sign in (1, 0, -1)]
            for method, merit in merits.items()
            for signs in [np.sign((merits[ranking.reference] - merit).round(ranks.DECIMALS))]
        }
