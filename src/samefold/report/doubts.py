"""Every doubt about a study: those found in its data, and those that its fits raise."""

from collections.abc import Iterator
from math import isnan

from samefold.doubts.doubt import Doubt
from samefold.report.statistics.majority import hurdle
from samefold.report.statistics.ranking import Ranking
from samefold.report.wording import counted, listed


def doubts(overall: Ranking) -> list[Doubt]:
    analysis = overall.analysis
    rankings = [Ranking(analysis, overall.metric, part) for part in overall.scope.by_dataset()]
    guessing = [
        Doubt(kind="majority", dataset=ranking.scope.datasets[0], text=majority_sentence(ranking))
        for ranking in rankings
        if ranking.order and ranking.leader is None
    ]
    return [*analysis.results.study.doubts, *guessing, *_not_converged(overall)]


def majority_sentence(ranking: Ranking) -> str:
    """Say that one dataset's best method does not beat the majority guess."""
    analysis, metric, scope = ranking.analysis, ranking.metric, ranking.scope
    best = ranking.order[0]
    label, level = analysis.results.label(best), metric.level(ranking.means[best])
    guess = analysis.majority(metric, scope)
    score = level if isnan(guess) else f"{level}, against the guess's {metric.level(guess)}"
    if any(map(ranking.beats_majority_on, ranking.order)):
        return (
            f"No method leads: {label} has the best {metric.label} ({score}), but "
            f"does not clearly beat the majority guess in {hurdle(metric).label}."
        )
    where = "" if hurdle(metric) == metric else f" in {hurdle(metric).label}"
    return (
        f"No method clearly beats the majority guess{where}: "
        f"{label} has the best {metric.label} ({score})."
    )


def _not_converged(overall: Ranking) -> Iterator[Doubt]:
    results = overall.analysis.results
    for dataset, by_method in results.study.not_converged.items():
        fits = counted(overall.analysis.count_splits(dataset) * len(results.conditions), "fit")
        counts = [f"{results.label(m)} in {n:,} of {fits}" for m, n in by_method.items()]
        text = f"Some fits warned that they had not converged: {listed(counts)}."
        yield Doubt(kind="not_converged", dataset=dataset, text=text)
