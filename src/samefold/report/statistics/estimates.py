"""A mean with its uncertainty, and Holm's adjustment."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isnan, nan, sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float = nan  # the standard error; NaN where no test can be made
    freedom: float = inf
    least_error: float = nan  # what endless repeats might leave of the error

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
        """The two-sided p-value, against a true mean of zero."""
        return 2 * Estimate(-abs(self.mean), self.error, self.freedom).chance_above_zero

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        reach = float(stdtrit(self.freedom, 1 - alpha / 2)) * self.error
        return self.mean - reach, self.mean + reach

    def times(self, factor: float) -> "Estimate":
        size = abs(factor)
        return Estimate(
            self.mean * factor, self.error * size, self.freedom, self.least_error * size
        )


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Average estimates from separate datasets. The result speaks of those, not of others."""
    n = len(estimates)
    if n == 1:
        return estimates[0]
    variances = [(estimate.error / n) ** 2 for estimate in estimates]
    spread = sum(v**2 / e.freedom for v, e in zip(variances, estimates, strict=True))
    freedom = sum(variances) ** 2 / spread if spread > 0 else inf  # Satterthwaite's
    return Estimate(sum(e.mean for e in estimates) / n, sqrt(sum(variances)), freedom)


def students(values: np.ndarray) -> Estimate:
    """Estimate the mean of independent values."""
    n = len(values)
    if n < 2:
        return Estimate(float(values[0]))
    return Estimate(float(values.mean()), float(values.std(ddof=1)) / sqrt(n), n - 1)


def holm(p_values: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """Return adjusted p-values, and the level at which each hypothesis is in effect tested."""
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")
    remaining = np.arange(len(p), 0, -1)
    adjusted, levels = np.empty(len(p)), np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(remaining * p[order]))
    # The procedure stops at the first hypothesis that it keeps; the rest share that level.
    levels[order] = ALPHA / np.maximum(remaining, np.sum(~(adjusted < ALPHA)))
    return adjusted, levels
