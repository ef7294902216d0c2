"""A paper's claims beside what was measured. docs/statistics.md states the rules."""

from dataclasses import replace
from fnmatch import fnmatchcase
from math import isnan
from typing import NamedTuple

import numpy as np

from samefold.metrics.metric import Metric
from samefold.report.contents import ClaimRow
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.estimates import ALPHA, average, corrected_t
from samefold.report.statistics.ranks import DECIMALS
from samefold.report.wording import counted, listed
from samefold.settings.claims import Claim
from samefold.settings.metrics import FIT_COLUMNS

REPRODUCED, SMALLER, INCONCLUSIVE = "reproduced", "smaller", "inconclusive"
NOT_REPRODUCED, NOT_MEASURED = "not reproduced", "not measured"
BASES = {"paper": "paper's data", "stand-in": "stand-in", "simulation": "simulation"}


class Finding(NamedTuple):
    measured: str = ""
    verdict: str = NOT_MEASURED
    interval: str = ""
    note: str = ""


def judge(analysis: Analysis, claim: Claim) -> ClaimRow:
    results, study = analysis.results, analysis.results.study
    metric = results.metric(claim.metric or study.settings.metric)
    if claim.lower_is_better and _has_clear_unit(analysis, claim, metric):
        metric = replace(metric, better="lower")
    rivals = [claim.beats] if claim.beats else claim.against
    if claim.best_on and not rivals:
        rivals = [method for method in results.methods if method != claim.method]
    patterns = claim.conditions or ["*"]
    conditions = [c for c in results.conditions if any(fnmatchcase(c, p) for p in patterns)]
    scope = Scope(tuple(claim.datasets or results.datasets), tuple(conditions))

    if obstacle := _obstacle(analysis, claim, metric, scope, rivals):
        finding = Finding(note=obstacle)
    elif claim.beats:
        finding = _gain(analysis, claim, metric, scope)
    elif claim.reaches is not None:
        finding = _level(analysis, claim, metric, scope)
    elif claim.time_ratio:
        finding = _time_ratio(analysis, claim, scope)
    else:
        finding = _count(analysis, claim, metric, scope, rivals)

    printed, statement = _as_printed(analysis, claim, metric, scope, rivals)
    row = ClaimRow(claim=claim.text or statement, paper=printed, **finding._asdict())
    if not obstacle:
        bases = {study.settings.basis or study.datasets[name].basis for name in scope.datasets}
        extent = "reduced" if study.reduced else "full"
        row.basis = ", ".join(words for basis, words in BASES.items() if basis in bases)
        row.repeats = f"{extent} ({counted(analysis.n_splits, 'split')})"
    return row


def gain_verdict(low: float, high: float, printed: float | None) -> str:
    """Judge a gain by its interval. Without a printed size, any gain will do."""
    if isnan(low):
        return INCONCLUSIVE
    reaches = high > 0 if printed is None else high >= printed
    if low > 0:
        return REPRODUCED if reaches else SMALLER
    return INCONCLUSIVE if reaches else NOT_REPRODUCED


def _has_clear_unit(analysis: Analysis, claim: Claim, metric: Metric) -> bool:
    """A size claimed for an undeclared metric whose values are fractions may be in per cent."""
    scores = analysis.results.scores
    if metric.better or metric.name not in scores or (claim.by, claim.reaches) == (None, None):
        return True
    return not scores[metric.name].dropna().between(0, 1).all()


def _obstacle(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, rivals: list[str]
) -> str:
    results, methods = analysis.results, [claim.method, *rivals]
    absent = [dataset for dataset in scope.datasets if dataset not in results.datasets]
    absent += [method for method in methods if method not in results.methods]
    absent += [
        f"the condition '{pattern}'"
        for pattern in claim.conditions
        if not any(fnmatchcase(condition, pattern) for condition in results.conditions)
    ]
    if absent:
        return f"This run lacks {listed(absent)}."
    if (claim.best_on or claim.beats_on or 0) > len(scope.datasets):
        return f"This run has only {counted(len(scope.datasets), 'dataset')}."
    if claim.best_on and not rivals:
        return "This run has no other method."
    if failed := [results.label(m) for m in methods if analysis.failures(scope, m)[0]]:
        return f"Fits of {listed(failed)} failed."
    if claim.time_ratio:
        return ""
    if metric.name not in analysis.metrics:
        return f"No fit gave the metric '{metric.name}'."
    if metric.better is None:
        return (
            f"Declare '{metric.name}' under `metrics`, with its `function`, what it `needs`, "
            "`better: higher` or `lower`, and `percent: true` if the claim is in per cent."
        )
    if lacking := [results.label(m) for m in methods if isnan(analysis.mean(metric, scope, m))]:
        return f"Some fits of {listed(lacking)} gave no {metric.label}."
    return ""


def _as_printed(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, rivals: list[str]
) -> tuple[str, str]:
    """Return the paper's value, and a sentence for a claim that has no text."""
    results = analysis.results
    method, *others = [
        results.label(m) if m in results.methods else m for m in [claim.method, *rivals]
    ]
    rival = listed(others or ["the others"])
    if claim.beats:
        if claim.by:
            printed = f"{claim.by:g} points" if metric.percent else f"{claim.by:g}"
        else:
            printed = "a reduction" if metric.better == "lower" else "a gain"
        return printed, f"{method} beats {rival} in {metric.label}"
    if claim.reaches is not None:
        printed = f"{claim.reaches:g}%" if metric.percent else f"{claim.reaches:g}"
        return printed, f"{method} reaches {printed} {metric.label}"
    if claim.time_ratio:
        printed = f"{claim.time_ratio:g}×"
        return printed, f"{method} takes at most {printed} the time of {rival} to {claim.time}"
    count = claim.best_on or claim.beats_on or 0
    printed = f"{count} of {len(scope.datasets)}" if count <= len(scope.datasets) else str(count)
    action = f"beats {rival}" if claim.beats_on else "is best"
    return printed, f"{method} {action} on {printed} datasets"


def _gain(analysis: Analysis, claim: Claim, metric: Metric, scope: Scope) -> Finding:
    gain = analysis.estimate(metric, scope, claim.method, claim.beats or "").times(metric.direction)
    low, high = gain.interval()
    verdict = gain_verdict(low, high, claim.by and claim.by / metric.scale)
    return _finding(metric.gain(gain.mean), verdict, metric.span(low, high))


def _level(analysis: Analysis, claim: Claim, metric: Metric, scope: Scope) -> Finding:
    level = analysis.estimate(metric, scope, claim.method)
    ends = tuple(np.clip(level.interval(), *metric.bounds))
    printed = claim.reaches or 0

    def meets(value: float) -> bool:
        shown = round(value * metric.scale, 2 if metric.percent else DECIMALS)
        return metric.direction * (shown - printed) >= 0

    missed = INCONCLUSIVE if any(map(meets, ends)) else NOT_REPRODUCED
    verdict = REPRODUCED if meets(level.mean) else missed
    return _finding(metric.level(level.mean), verdict, metric.span(*ends))


def _count(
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


def _time_ratio(analysis: Analysis, claim: Claim, scope: Scope) -> Finding:
    """Judge the geometric mean over splits and datasets, against the fastest rival."""
    timings = analysis.results.timings
    timings = timings[timings["condition"].isin(scope.conditions)]
    seconds = timings.set_index(list(FIT_COLUMNS))[f"{claim.time}_seconds"].clip(lower=1e-9)
    logs = np.log(seconds).groupby(["dataset", "repeat", "fold", "method"]).mean().unstack()
    parts = [logs.loc[dataset] for dataset in scope.datasets]
    ratios = [
        average([corrected_t((part[claim.method] - part[r]).to_numpy(), 0) for part in parts])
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
