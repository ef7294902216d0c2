"""Who leads, and who can be told from whom.

The answer, the marks in tables and the rank diagram all ask `Ranking.standing`, so they agree.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import isnan, nan, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from samefold.metrics.metric import Metric
from samefold.report.statistics.analysis import NO_TEST, Analysis, Scope
from samefold.report.statistics.estimates import ALPHA, Estimate, holm
from samefold.report.statistics.ranks import DECIMALS, AcrossDatasets, datasets_needed

WILCOXON, NEMENYI = "Wilcoxon", "Nemenyi"
WORTH_TRYING = 0.2  # the least chance of a decision at which more repeats are suggested
Pair = tuple[str, str]


class Adjusted(NamedTuple):
    p: float  # NaN where no test can be made
    level: float = ALPHA  # at which the pair is in effect tested


@dataclass(frozen=True)
class Difference:
    """A method's score less a rival's. Holm's procedure adjusts `p` and the interval."""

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

    @property
    def repeats_could_decide(self) -> bool:
        """Tell whether endless repeats, which also move the mean, might make it significant."""
        error, least = self.estimate.error, self.estimate.least_error
        if not least < error:
            return False
        hopeful = abs(self.estimate.mean) + ndtri(1 - WORTH_TRYING) * sqrt(error**2 - least**2)
        return bool(hopeful > least * ndtri(1 - self.level / 2))


class Ranking:
    """The order of the methods that have a score for every fit in the scope.

    It goes by mean score on one dataset, and by mean rank on several.
    """

    def __init__(self, analysis: Analysis, metric: Metric, scope: Scope) -> None:
        self.analysis, self.metric, self.scope = analysis, metric, scope
        means = {m: analysis.mean(metric, scope, m) for m in analysis.results.methods}
        self.means = {method: mean for method, mean in means.items() if not isnan(mean)}
        self.across: AcrossDatasets | None = None
        if len(scope.datasets) > 1 and len(self.means) > 1:
            self.across = AcrossDatasets({method: self._merits(method) for method in self.means})
        self.order = sorted(self.means, key=self._place)
        self.best = [m for m in self.order if self._place(m) == self._place(self.order[0])]
        named = analysis.results.study.settings.reference or ""
        self.reference_is_named = named in self.means
        self.reference: str = named if self.reference_is_named else next(iter(self.order), "")

    @cached_property
    def leader(self) -> str | None:
        """The best method, unless it fails to beat the majority guess or wins on no dataset."""
        for method in self.best:
            if self.beats_majority_on(method) and not (
                self.across and not self.across.wins[method]
            ):
                return method
        return None

    def beats_majority_on(self, method: str) -> list[str]:
        """List the datasets on which a method is significantly better than the guess.

        The test is one-sided, and allows for the method's being the luckiest of those ranked.
        """
        beaten = []
        for part in self.scope.by_dataset():
            gain = self.analysis.gain_over_majority(self.metric, part, method)
            clear = gain.chance_above_zero > 1 - ALPHA / len(self.order)
            if clear or (not gain.testable and gain.mean > 0):
                beaten.append(part.datasets[0])
        return beaten

    @cached_property
    def test(self) -> str:
        """The name of the test. The study's shape decides it, never its scores."""
        if len(self.order) < 2:
            return NO_TEST
        if not self.across:
            return self.analysis.test_name(self.metric, self.scope)
        if self.across.n_datasets >= self.datasets_needed:
            return WILCOXON
        widest = len(self.order) - 1
        return NEMENYI if widest > 1 and self.across.nemenyi(widest) < ALPHA else NO_TEST

    @property
    def datasets_needed(self) -> int:
        """The fewest with which Wilcoxon's test can tell a method from the reference."""
        return datasets_needed(len(self._families()[-1]))

    @property
    def doubted(self) -> bool:
        return bool(self.analysis.doubted(self.scope))

    @property
    def tested(self) -> bool:
        return any(not isnan(adjusted.p) for adjusted in self._adjusted.values())

    def p(self, method: str, rival: str) -> float:
        return self._adjusted[frozenset((method, rival))].p

    def standing(self, method: str, rival: str) -> int:
        """Return 1 if a method is significantly better than a rival, -1 if worse, and else 0."""
        if method == rival or not self.p(method, rival) < ALPHA:
            return 0
        if self.across and self.test == WILCOXON:
            return int(np.sign(self.across.signed_ranks(method, rival)))
        return 1 if self._place(method) < self._place(rival) else -1

    def tied_with_best(self, method: str) -> bool:
        """Tell whether no test puts a method behind the best. The best is tied with itself."""
        if method in self.best:
            return True
        return method in self.means and self.standing(method, self.order[0]) >= 0

    def ties(self) -> list[list[str]]:
        """List the longest runs of `order` in which no two methods can be told apart."""
        runs: list[list[str]] = []
        for start, first in enumerate(self.order):
            run = [first]
            for method in self.order[start + 1 :]:
                if any(self.standing(method, member) for member in run):
                    break
                run.append(method)
            if len(run) > 1 and (not runs or run[-1] != runs[-1][-1]):
                runs.append(run)
        return runs

    def ties_outside_runs(self) -> list[Pair]:
        """List the ties of the best and of the reference that `ties` cannot show."""
        runs, spoken_of = self.ties(), {self.order[0], self.reference}
        return [
            (first, second)
            for first, second in combinations(self.order, 2)
            if spoken_of & {first, second}
            and not self.standing(first, second)
            and not any(first in run and second in run for run in runs)
        ]

    def difference(self, method: str, rival: str) -> Difference:
        """Return a method's score less a rival's, on one dataset."""
        assert not self.across
        estimate = self.analysis.estimate(self.metric, self.scope, method, rival)
        least, greatest = self.metric.bounds
        p, level = self._adjusted[frozenset((method, rival))]
        return Difference(estimate, p=p, level=level, bound=greatest - least)

    @cached_property
    def against_reference(self) -> dict[str, Difference]:
        return {m: self.difference(m, self.reference) for m in self.order if m != self.reference}

    @cached_property
    def _adjusted(self) -> dict[frozenset[str], Adjusted]:
        """Each pair has one p-value, whoever asks."""
        across = self.across
        if self.test == NO_TEST:
            return {frozenset(pair): Adjusted(nan) for pair in self._families()[0]}
        if not across:
            return self._by_holm(
                lambda *pair: self.analysis.estimate(self.metric, self.scope, *pair).p
            )
        if self.test == WILCOXON:
            found = self._by_holm(across.wilcoxon)
        else:
            ranks = across.mean_ranks
            found = {
                frozenset((a, b)): Adjusted(across.nemenyi(ranks[a] - ranks[b]))
                for a, b in self._families()[0]
            }
        # No pair differs unless Friedman's test finds that some do.
        floor = across.friedman()[1] if len(self.order) > 2 else 0
        return {pair: Adjusted(max(p, floor), level) for pair, (p, level) in found.items()}

    def _by_holm(self, test: Callable[[str, str], float]) -> dict[frozenset[str], Adjusted]:
        families = self._families()
        p_values = {frozenset(pair): test(*pair) for pair in families[0]}
        found = {}
        for family in families:
            pairs = [frozenset(pair) for pair in family]
            adjusted, levels = holm([p_values[pair] for pair in pairs])
            for pair, p, level in zip(pairs, adjusted.tolist(), levels.tolist(), strict=True):
                found[pair] = Adjusted(p, level)
        return found

    def _families(self) -> list[list[Pair]]:
        """Any method might come first, so all pairs count. A named reference's count alone."""
        pairs = list(combinations(self.order, 2))
        if self.reference_is_named:
            return [pairs, [pair for pair in pairs if self.reference in pair]]
        return [pairs]

    def _merits(self, method: str) -> np.ndarray:
        means = [self.analysis.mean(self.metric, part, method) for part in self.scope.by_dataset()]
        return (self.metric.direction or 1) * np.array(means)

    def _place(self, method: str) -> tuple[float, ...]:
        """Lower is better. Equal mean ranks are parted by wins, and then by mean score."""
        by_mean = round(-(self.metric.direction or 1) * self.means[method], DECIMALS)
        if self.across:
            return self.across.mean_ranks[method], -self.across.wins[method], by_mean
        return (by_mean,)


def cell_rankings(analysis: Analysis, metric: Metric) -> list[Ranking]:
    """Rank the methods on each dataset under each condition."""
    return [Ranking(analysis, metric, cell) for cell in analysis.whole.cells()]
