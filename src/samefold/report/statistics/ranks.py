"""Tests across datasets, on one mean per dataset and method.

Functions import scipy.stats themselves: it takes 0.4 s, and most studies have one dataset.
"""

from math import inf, sqrt

import numpy as np

from samefold.report.statistics.estimates import ALPHA

DECIMALS = 9  # scores are stored to ten, so anything finer is rounding


class AcrossDatasets:
    """The ranks of two methods or more. `merits` has a value for each dataset; higher is better."""

    def __init__(self, merits: dict[str, np.ndarray]) -> None:
        self._merits = merits
        self._ranks = midranks(-np.column_stack(list(merits.values())))
        self.n_datasets, self.n_methods = self._ranks.shape
        self.mean_ranks = dict(zip(merits, self._ranks.mean(axis=0).tolist(), strict=True))
        first = self._ranks == self._ranks.min(axis=1, keepdims=True)
        self.wins = dict(zip(merits, first.sum(axis=0).tolist(), strict=True))  # ties included

    def record(self, method: str, rival: str) -> tuple[int, int, int]:
        """Count a method's wins, ties and losses against a rival."""
        gains = self._gains(method, rival)
        return int(np.sum(gains > 0)), int(np.sum(gains == 0)), int(np.sum(gains < 0))

    def friedman(self) -> tuple[float, float]:
        """Return the statistic, corrected for ties, and its p-value. It needs three methods."""
        from scipy.stats import friedmanchisquare

        if not np.ptp(self._ranks):
            return 0.0, 1.0
        statistic, p = friedmanchisquare(*self._ranks.T)
        return float(statistic), float(p)

    def wilcoxon(self, method: str, rival: str) -> float:
        return wilcoxon(self._gains(method, rival))

    def signed_ranks(self, method: str, rival: str) -> float:
        """Return Wilcoxon's sum, which is above zero if the method is the better."""
        gains = self._gains(method, rival)
        return float(np.sign(gains[gains != 0]) @ midranks(np.abs(gains[gains != 0])))

    def nemenyi(self, rank_gap: float) -> float:
        """Return the p-value of a difference between two mean ranks, among all pairs."""
        from scipy.stats import studentized_range

        return float(studentized_range.sf(abs(rank_gap) / self._error(), self.n_methods, inf))

    def critical_difference(self) -> float:
        """Return Nemenyi's least significant difference between mean ranks."""
        from scipy.stats import studentized_range

        return float(studentized_range.isf(ALPHA, self.n_methods, inf)) * self._error()

    def _error(self) -> float:
        return sqrt(self.n_methods * (self.n_methods + 1) / (12 * self.n_datasets))

    def _gains(self, method: str, rival: str) -> np.ndarray:
        return (self._merits[method] - self._merits[rival]).round(DECIMALS)


def midranks(values: np.ndarray) -> np.ndarray:
    """Rank along the last axis, from 1 for the smallest. Equals, but for rounding, share ranks."""
    signs = np.sign((values[..., :, None] - values[..., None, :]).round(DECIMALS))
    return (signs.sum(axis=-1) + values.shape[-1] + 1) / 2


def wilcoxon(differences: np.ndarray) -> float:
    """Return the two-sided p-value of the signed-rank test, from the exact law without ties."""
    from scipy import stats

    differences = differences[differences != 0]
    return float(stats.wilcoxon(differences, method="exact").pvalue) if len(differences) else 1.0


def datasets_needed(n_comparisons: int) -> int:
    """Return the fewest with which a Holm-adjusted Wilcoxon test can reach significance."""
    return int(np.log2(2 * n_comparisons / ALPHA)) + 1
