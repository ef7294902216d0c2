"""A paper's claims beside what was measured."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product
from math import isnan

import numpy as np

from samefold.metrics.metric import Metric
from samefold.report.contents import ClaimRow
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.verdicts import (
    INCONCLUSIVE,
    NOT_COMPARABLE,
    NOT_MEASURED,
    Finding,
    judge_count,
    judge_equality,
    judge_gain,
    judge_level,
    judge_steadiness,
    judge_time_ratio,
)
from samefold.report.wording import counted, listed
from samefold.settings.claims import Claim

BASES = {"paper": "paper's data", "stand-in": "stand-in", "simulation": "simulation"}


def judge(analysis: Analysis, claim: Claim) -> ClaimRow:
    results, study = analysis.results, analysis.results.study
    metric = results.metric(claim.metric or study.settings.metric)
    if claim.lower_is_better and _has_clear_unit(analysis, claim, metric):
        metric = replace(metric, better="lower")
    rivals = claim.rivals()
    if claim.best_on and not rivals:
        rivals = [method for method in results.methods if method not in claim.named_methods()]
    conditions = _matching(analysis, claim.conditions or ["*"])
    scope = Scope(tuple(claim.datasets or results.datasets), conditions)

    finding = _find(analysis, claim, metric, scope, rivals)
    printed, statement = _as_printed(analysis, claim, metric, scope, rivals)
    row = ClaimRow(
        claim=claim.text or statement, paper=printed, ours=claim.ours, **finding._asdict()
    )
    if claim.ours:
        row.paper = "not claimed"
    if finding.verdict == NOT_MEASURED:
        return row
    notes = [
        f"{claim.not_comparable.strip().rstrip('.')}." if claim.not_comparable else "",
        finding.note,
        _same_predictions(analysis, claim, metric, scope),
        *_beside(analysis, claim, scope),
        _variant(analysis, claim, metric, scope, rivals),
    ]
    row.note = " ".join(filter(None, notes))
    bases = {study.settings.basis or study.datasets[name].basis for name in scope.datasets}
    row.basis = ", ".join(words for basis, words in BASES.items() if basis in bases)
    splits = counted(max(map(analysis.count_splits, scope.datasets)), "split")
    row.repeats = f"{'reduced' if study.reduced else 'full'} ({splits})"
    return row


def _matching(analysis: Analysis, patterns: list[str]) -> tuple[str, ...]:
    return tuple(c for c in analysis.results.conditions if any(fnmatchcase(c, p) for p in patterns))


def _find(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, rivals: list[str]
) -> Finding:
    baseline = _matching(analysis, claim.more_than_in)
    needed = Scope(scope.datasets, scope.conditions + baseline)
    if obstacle := _obstacle(analysis, claim, metric, needed, rivals):
        return Finding(note=obstacle)
    if claim.beats:
        finding = judge_gain(analysis, claim, metric, scope, baseline)
    elif claim.reaches is not None:
        finding = judge_level(analysis, claim, metric, scope)
    elif claim.equals is not None:
        finding = judge_equality(analysis, claim, metric, scope)
    elif claim.steadier_than:
        finding = judge_steadiness(analysis, claim, metric, scope)
    elif claim.time_ratio:
        finding = judge_time_ratio(analysis, claim, scope)
    else:
        finding = judge_count(analysis, claim, metric, scope, rivals)

    if finding.verdict == NOT_MEASURED:
        return finding
    if claim.not_comparable:
        return finding._replace(verdict=NOT_COMPARABLE)
    if (doubted := analysis.doubted(scope)) and not claim.time_ratio:
        note = f"No verdict is given while a doubt about {listed(doubted)} is open. {finding.note}"
        return finding._replace(verdict=INCONCLUSIVE, note=note.strip())
    return finding


def _variant(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, rivals: list[str]
) -> str:
    """Judge the same claim for the variant, and say what it gains over the original."""
    results = analysis.results
    if claim.variant is None or claim.variant not in results.methods:
        return ""
    swapped = claim.model_copy(update={"method": claim.variant, "variant": None})
    finding = _find(analysis, swapped, metric, scope, rivals)
    name = f"The variant {results.label(claim.variant)}"
    if finding.verdict == NOT_MEASURED:
        return f"{name} is not measured. {finding.note}"
    text = f"{name} gives {finding.measured} ({finding.verdict})"
    if claim.time_ratio or claim.equals is not None or not metric.direction:
        return f"{text}."
    gain = analysis.estimate(metric, scope, claim.variant, claim.method).times(metric.direction)
    change = "gains" if gain.mean >= 0 else "loses"
    size = gain if gain.mean >= 0 else gain.times(-1)
    interval = f" ({metric.span(*size.interval())})" if size.testable else ""
    original = results.label(claim.method)
    return f"{text}, and {change} {metric.gain(size.mean)}{interval} against {original}."


def _same_predictions(analysis: Analysis, claim: Claim, metric: Metric, scope: Scope) -> str:
    """Warn where a gain mostly compares a model with itself."""
    if len(claim.beats or []) != 1 or metric.needs != "labels":
        return ""
    alike: list[bool] = []
    for dataset, condition in product(*scope):
        first, second = (
            analysis.results.predictions(dataset, method, condition)
            for method in [claim.method, *claim.rivals()]
        )
        same = first["predicted"] == second["predicted"]
        alike += same.groupby([first["repeat"], first["fold"]]).all().tolist()
    if analysis.pooled or sum(alike) <= len(alike) / 2:
        return ""
    return f"The two predict exactly alike in {sum(alike)} of {counted(len(alike), 'fit')}."


def _has_clear_unit(analysis: Analysis, claim: Claim, metric: Metric) -> bool:
    """A size claimed for an undeclared metric whose values are fractions may be in per cent."""
    scores = analysis.results.scores
    if metric.better or metric.name not in scores or (claim.by, claim.reaches) == (None, None):
        return True
    return not scores[metric.name].dropna().between(0, 1).all()


def _beside(analysis: Analysis, claim: Claim, scope: Scope) -> Iterator[str]:
    """Describe the metrics that a reader needs beside the verdict, such as a sampler's R-hat."""
    for name in claim.beside:
        metric, values = analysis.results.study.metric(name), np.empty(0)
        if name in analysis.metrics:
            values = analysis.per_fit(metric, scope, [claim.method, *claim.rivals()])
        values = values[~np.isnan(values)]
        if len(values):
            median, largest = metric.level(np.median(values)), metric.level(values.max())
            yield f"The median {metric.label} is {median}, and the largest {largest}."
        else:
            yield f"No fit gave the metric '{name}'."


def _obstacle(
    analysis: Analysis, claim: Claim, metric: Metric, scope: Scope, rivals: list[str]
) -> str:
    results, methods = analysis.results, [claim.method, *rivals]
    absent = [dataset for dataset in scope.datasets if dataset not in results.datasets]
    absent += [method for method in methods if method not in results.methods]
    absent += [
        f"the condition '{pattern}'"
        for pattern in [*claim.conditions, *claim.more_than_in]
        if not _matching(analysis, [pattern])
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
    if metric.better is None and claim.equals is None and not claim.steadier_than:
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
        rival = f"the best of {rival}" if len(others) > 1 else rival
        more = f" by more than in {listed(claim.more_than_in)}" if claim.more_than_in else ""
        return printed, f"{method} beats {rival} in {metric.label}{more}"
    if claim.reaches is not None:
        printed = f"{claim.reaches:g}%" if metric.percent else f"{claim.reaches:g}"
        return printed, f"{method} reaches {printed} {metric.label}"
    if claim.equals is not None:
        printed = f"{claim.equals:g} ± {claim.within:g}" if claim.within else f"{claim.equals:g}"
        return printed, f"{method} gives {printed} for {metric.label}"
    if claim.steadier_than:
        return "steadier", f"{method} varies less over splits than {rival} in {metric.label}"
    if claim.time_ratio:
        printed = f"{claim.time_ratio:g}×"
        return printed, f"{method} takes at most {printed} the time of {rival} to {claim.time}"
    count = claim.best_on or claim.beats_on or 0
    printed = f"{count} of {len(scope.datasets)}" if count <= len(scope.datasets) else str(count)
    action = f"beats {rival}" if claim.beats_on else "is best"
    return printed, f"{method} {action} on {printed} datasets"
