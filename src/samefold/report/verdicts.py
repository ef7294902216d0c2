"""The verdict on each kind of claim. docs/statistics.md states the rules."""

from functools import partial
from math import isnan, sqrt
from typing import NamedTuple

import numpy as np

from samefold.metrics.metric import Metric
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.estimates import ALPHA, Estimate, average, students
from samefold.report.statistics.ranks import DECIMALS
from samefold.report.wording import counted, listed
from samefold.settings.claims import Claim
from samefold.settings.metrics import FIT_COLUMNS

REPRODUCED, SMALLER, INCONCLUSIVE = "reproduced", "smaller", "inconclusive"
NOT_REPRODUCED, NOT_MEASURED = "not reproduced", "not measured"
MUCH_LARGER, NOT_COMPARABLE = "much larger", "not comparable"
MUCH = 3  # times the printed gain


class Finding(NamedTuple):
    measured: str = ""
    verdict: str = NOT_MEASURED
    interval: str = ""
    note: str = ""


def gain_verdict(low: float, high: float, printed: float | None) -> str:
    """Judge a gain by its interval. Without a printed size, any gain will do."""
    if isnan(low):
        return INCONCLUSIVE
    if printed and low > MUCH * printed:
        return MUCH_LARGER
    reaches = high > 0 if printed is None else high >= printed
    if low > 0:
        return REPRODUCED if reaches else SMALLER
    return INCONCLUSIVE if reaches else NOT_REPRODUCED


def judge_gain(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, baseline: tuple[str, ...]
) -> Finding:
    """Judge a gain or, given `baseline` conditions, by how much it exceeds the gain in those."""

    def merit(part: Scope, method: str) -> float:
        return metric.direction * analysis.mean(metric, part, method)

    gains, strongest = [], []
    for part in scope.by_dataset():
        rival = max(claim.rivals(), key=partial(merit, part))
        if baseline:
            other = Scope(part.datasets, baseline)
            gain = analysis.change_of_gain(metric, part, other, claim.method, rival)
        else:
            gain = analysis.estimate(metric, part, claim.method, rival)
        gains.append(gain.times(metric.direction))
        strongest.append(analysis.results.label(rival))
    gain = average(gains)
    low, high = gain.interval()
    verdict = gain_verdict(low, high, claim.by and claim.by / metric.scale)
    finding = _finding(metric.gain(gain.mean), verdict, metric.span(low, high))
    notes = [finding.note]
    if low > 0 or high < 0:
        notes.append(_carrying_dataset(np.array([g.mean for g in gains]), metric, scope))
    if len(claim.rivals()) > 1:
        notes.append(f"The strongest rival is {listed(dict.fromkeys(strongest), 'or')}.")
    return finding._replace(note=" ".join(filter(None, notes)))


def _carrying_dataset(gains: np.ndarray, metric: Metric, scope: Scope) -> str:
    """Name a dataset without which the mean gain would be under half as large, or change sign."""
    if len(gains) < 2:
        return ""
    largest = int(np.argmax(gains / gains.mean()))
    without = np.delete(gains, largest).mean()
    if without / gains.mean() >= 0.5:
        return ""
    dataset = scope.datasets[largest]
    return f"One dataset carries the mean: without {dataset} it is {metric.gain(without)}."


def judge_level(analysis: Analysis, claim: Claim, metric: Metric, scope: Scope) -> Finding:
    level = analysis.estimate(metric, scope, claim.method)
    ends = tuple(np.clip(level.interval(), *metric.bounds))
    printed = claim.reaches or 0

    def meets(value: float) -> bool:
        shown = round(value * metric.scale, 2 if metric.percent else DECIMALS)
        return metric.direction * (shown - printed) >= 0

    missed = INCONCLUSIVE if any(map(meets, ends)) else NOT_REPRODUCED
    verdict = REPRODUCED if meets(level.mean) else missed
    return _finding(metric.level(level.mean), verdict, metric.span(*ends))


def judge_equality(analysis: Analysis, claim: Claim, metric: Metric, scope: Scope) -> Finding:
    """Judge by the share of fits that give the printed count, since a mean of counts is none."""
    values = analysis.per_fit(metric, scope, [claim.method])
    distances = np.abs(values * metric.scale - (claim.equals or 0)).round(DECIMALS)
    agreeing = int(np.sum(distances <= claim.within))
    if agreeing > len(values) / 2:
        verdict = REPRODUCED
    else:
        verdict = INCONCLUSIVE if agreeing >= len(values) / 4 else NOT_REPRODUCED
    note = (
        f"It holds in {agreeing} of {counted(len(values), 'fit')}, "
        f"whose values run from {metric.span(values.min(), values.max())}."
    )
    return Finding(metric.level(float(np.median(values))), verdict, note=note)


def judge_steadiness(analysis: Analysis, claim: Claim, metric: Metric, scope: Scope) -> Finding:
    """Judge the ratio of two standard deviations over splits: a geometric mean over datasets."""
    logs = []
    for part in scope.by_dataset():
        scores = [
            [analysis.per_split(metric, cell, method) for cell in part.cells()]
            for method in [claim.method, *claim.rivals()]
        ]
        logs.append(_log_ratio_of_deviations(np.array(scores)))
    estimate = average(logs)
    if not estimate.testable:
        return Finding(note="This needs three splits, and scores that vary over them.")
    low, high = estimate.interval()
    verdict = gain_verdict(-high, -low, None)
    interval = f"{np.exp(low):.3g} to {np.exp(high):.3g}"
    return Finding(f"{np.exp(estimate.mean):.3g}× the deviation", verdict, interval)


def _log_ratio_of_deviations(scores: np.ndarray) -> Estimate:
    """Pitman and Morgan's paired estimate, from scores by method, condition and split."""
    n_splits = scores.shape[2]
    deviations = (scores - scores.mean(axis=2, keepdims=True)).round(DECIMALS).reshape(2, -1)
    if n_splits < 3 or not deviations.any():
        return Estimate(np.nan)
    # A method may score the same on every split. A deviation is then a tenth of the other's.
    squares = np.sum(deviations**2, axis=1)
    first, second = np.maximum(squares, squares.max() / 100)
    unshared = max(1 - (deviations[0] @ deviations[1]) ** 2 / (first * second), 0)
    return Estimate(np.log(first / second) / 2, sqrt(unshared / (n_splits - 2)), n_splits - 2)


def judge_count(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, rivals: list[str]
) -> Finding:
    printed, n = claim.best_on or claim.beats_on or 0, len(scope.datasets)
    gains = [
        [analysis.estimate(metric, part, claim.method, r).times(metric.direction) for r in rivals]
        for part in scope.by_dataset()
    ]
    margins = np.array([[gain.mean for gain in row] for row in gains]).min(axis=1).round(DECIMALS)
    count = int(np.sum(margins >= 0 if claim.best_on else margins > 0))
    ties = int(np.sum(margins == 0))
    measured = f"{count} of {n} (tied on {ties})" if ties else f"{count} of {n}"
    chances = np.array([[gain.chance_above_zero for gain in row] for row in gains])
    if np.isnan(chances).any():
        return _finding(measured, INCONCLUSIVE, "")
    # The chance of beating every rival is at most the least of the chances, and about their
    # product or more.
    low = min(count, _count_quantile(chances.prod(axis=1), ALPHA / 2))
    high = max(count, _count_quantile(chances.min(axis=1), 1 - ALPHA / 2))
    beyond_luck = low >= printed or low > n / (len(rivals) + 1)
    if high < printed:
        verdict = SMALLER if beyond_luck else NOT_REPRODUCED
    else:
        verdict = REPRODUCED if beyond_luck and count >= printed else INCONCLUSIVE
    lucky = "Luck could give this count." if count >= printed and not beyond_luck else ""
    return Finding(measured, verdict, interval=f"{low} to {high}", note=lucky)


def _count_quantile(chances: np.ndarray, share: float) -> int:
    """Return a quantile of the number of independent events that happen."""
    distribution = np.ones(1)
    for chance in chances:
        distribution = np.convolve(distribution, [1 - chance, chance])
    return int(np.searchsorted(distribution.cumsum(), share))


def judge_time_ratio(analysis: Analysis, claim: Claim, scope: Scope) -> Finding:
    """Judge the geometric mean over splits and datasets, against the fastest rival."""
    timings = analysis.results.timings
    timings = timings[timings["condition"].isin(scope.conditions)]
    seconds = timings.set_index(list(FIT_COLUMNS))[f"{claim.time}_seconds"].clip(lower=1e-9)
    logs = np.log(seconds).groupby(["dataset", "repeat", "fold", "method"]).mean().unstack()
    parts = [logs.loc[dataset] for dataset in scope.datasets]
    ratios = [
        average([students((part[claim.method] - part[r]).to_numpy()) for part in parts])
        for r in claim.against
    ]
    worst = max(ratios, key=lambda estimate: estimate.mean)
    ratio, low, high = np.exp([worst.mean, *worst.interval()])
    printed = claim.time_ratio or 0
    if (high if worst.testable else ratio) <= printed:  # times are noisy
        verdict = REPRODUCED
    elif low <= printed:
        verdict = INCONCLUSIVE
    else:
        verdict = SMALLER if high < 1 else NOT_REPRODUCED
    interval = f"{low:.3g} to {high:.3g}" if worst.testable else ""
    return _finding(f"{ratio:.3g}×", verdict, interval)


def _finding(measured: str, verdict: str, interval: str) -> Finding:
    return Finding(measured, verdict, interval, "" if interval else "One split gives no interval.")
