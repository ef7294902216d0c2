"""A mean with its uncertainty, and Holm's adjustment."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isnan, nan, sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

ALPHA = 0.05
Component = tuple[float, float]  # a variance, and its degrees of freedom


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float = nan  # the standard error; NaN where no test can be made
    freedom: float = inf

    @property
    def testable(self) -> bool:
        return not isnan(self.error)

    @property
    def chance_above_zero(self) -> float:
        if self.error == 0:
            return (1 + float(np.sign(self.mean))) / 2
        return float(stdtr(self.freedom, self.mean / self.error))

    @property
    def p(self) -> float:
        """Two-sided, against a true mean of zero."""
        return 2 * Estimate(-abs(self.mean), self.error, self.freedom).chance_above_zero

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        reach = float(stdtrit(self.freedom, 1 - alpha / 2)) * self.error
        return self.mean - reach, self.mean + reach

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.mean * factor, self.error * abs(factor), self.freedom)


def from_components(mean: float, components: Sequence[Component]) -> Estimate:
    """Independent sources of variance, with Satterthwaite's degrees of freedom."""
    total = sum(variance for variance, _ in components)
    spread = sum(variance**2 / freedom for variance, freedom in components)
    return Estimate(mean, sqrt(total), total**2 / spread if spread > 0 else inf)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Of estimates from separate datasets. It speaks of those datasets, not of others."""
    n = len(estimates)
    mean = sum(estimate.mean for estimate in estimates) / n
    return from_components(mean, [((e.error / n) ** 2, e.freedom) for e in estimates])


def corrected_t(values: np.ndarray, test_per_train: float, row_worth: float = 0) -> Estimate:
    """Nadeau and Bengio's estimate from one value per split; a ratio of 0 gives Student's.

    Splits can agree exactly by luck. Their deviation is then taken as one test row's worth.
    """
    n = len(values)
    if n < 2:
        return Estimate(float(values[0]))
    deviation = round(float(values.std(ddof=1)), 9) or row_worth
    return Estimate(float(values.mean()), deviation * sqrt(1 / n + test_per_train), n - 1)


def holm(p_values: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """Adjusted p-values, and the level at which each hypothesis is in effect tested."""
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")
    remaining = np.arange(len(p), 0, -1)
    adjusted, levels = np.empty(len(p)), np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(remaining * p[order]))
    # The procedure stops at the first hypothesis that it keeps; the rest share that level.
    levels[order] = ALPHA / np.maximum(remaining, np.sum(~(adjusted < ALPHA)))
    return adjusted, levels
