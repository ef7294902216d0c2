"""Tests across datasets, on one mean per dataset and method."""

from math import sqrt

import numpy as np
from scipy.special import chdtrc, ndtr

from samefold.report.statistics.estimates import ALPHA

DECIMALS = 9  # scores are stored to ten, so anything finer is rounding


def midranks(values: np.ndarray) -> np.ndarray:
    """Along the last axis, from 1 for the smallest. Equals share their ranks."""
    signs = np.sign((values[..., :, None] - values[..., None, :]).round(DECIMALS))
    return (signs.sum(axis=-1) + values.shape[-1] + 1) / 2


def friedman(ranks: np.ndarray) -> tuple[float, float]:
    """The statistic, corrected for ties, and its p-value. Datasets are rows."""
    n_methods = ranks.shape[1]
    centred = ranks - (n_methods + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (n_methods - 1) * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)
    return float(statistic), float(chdtrc(n_methods - 1, statistic))


def wilcoxon(differences: np.ndarray) -> float:
    """The exact two-sided p-value of the signed-rank test. Zeros are dropped."""
    differences = differences[differences.round(DECIMALS) != 0]
    doubled = (2 * midranks(np.abs(differences))).astype(int)
    chances = np.ones(1)  # of each sum of doubled ranks
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[differences > 0].sum(), doubled[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def datasets_needed(n_comparisons: int) -> int:
    """The fewest with which a Holm-adjusted Wilcoxon test can reach significance."""
    return int(np.log2(2 * n_comparisons / ALPHA)) + 1


def critical_difference(n_methods: int, n_datasets: int) -> float:
    """Nemenyi's least significant difference between mean ranks."""
    # The distribution of the range of normal variables, by quadrature over the smallest of them.
    smallest, step = np.linspace(-8, 8, 161, retstep=True)
    ranges = np.linspace(2, 7, 501)
    density = n_methods * np.exp(-(smallest**2) / 2) / sqrt(2 * np.pi) * step
    within = (ndtr(smallest + ranges[:, None]) - ndtr(smallest)) ** (n_methods - 1) @ density
    quantile = float(np.interp(1 - ALPHA, within, ranges))
    return quantile * sqrt(n_methods * (n_methods + 1) / (12 * n_datasets))
