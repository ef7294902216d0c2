"""A study's outcome in plain sentences."""

from collections.abc import Iterator

from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.statistics.estimates import ALPHA
from samefold.report.statistics.ranking import AcrossDatasets, Ranking
from samefold.report.wording import counted, listed, p_phrase

MOST_NAMED = 4


def answer(overall: Ranking) -> list[str]:
    analysis, results = overall.analysis, overall.analysis.results
    sentences = []
    chosen = results.study.settings.metric
    if chosen not in analysis.metrics:
        sentences.append(f"No fit gave the metric '{chosen}', so methods are ranked by accuracy.")
    elif chosen != overall.metric.name:
        sentences.append(
            f"The metric '{chosen}' does not declare which way is better, "
            "so methods are ranked by accuracy."
        )
    if not overall.order:
        return [*sentences, "No method has a score for every fit, so none is ranked overall."]
    sentences.append(_who_leads(overall))
    if len(overall.order) > 1:
        sentences += _whether_real(overall)
        if len(results.datasets) > 1:
            sentences += _beyond_these_datasets(overall)
    if left_out := [method for method in results.methods if method not in overall.means]:
        failed = any(analysis.failures(overall.scope, method)[0] for method in left_out)
        reason = "fits failed" if failed else f"some fits gave no {overall.metric.label}"
        sentences.append(f"Not ranked, because {reason}: {listed(map(results.label, left_out))}.")
    return sentences


def extent(results: StudyResults) -> str:
    """Say what overall scores are averaged over; nothing for one dataset in one condition."""
    sizes = {"dataset": len(results.datasets), "condition": len(results.conditions)}
    return " and ".join(counted(n, noun) for noun, n in sizes.items() if n > 1)


def friedman_sentence(across: AcrossDatasets) -> str:
    if not across.uses_friedman:
        return "Friedman's test needs three methods."
    if not across.friedman_can_reject:
        return "Friedman's test could not reach significance with so few datasets."
    finding = "differ" if across.friedman_p < ALPHA else "cannot be told apart"
    return (
        f"Across datasets the methods' ranks {finding} "
        f"(Friedman χ² = {across.statistic:.1f}, {p_phrase(across.friedman_p)})."
    )


def _who_leads(overall: Ranking) -> str:
    results, metric = overall.analysis.results, overall.metric
    score = f"{metric.label} of {metric.level(overall.means[overall.order[0]])}"
    places = [f"on {results.datasets[0]}"] if len(results.datasets) == 1 else []
    if extent(results):
        places.append(f"over {extent(results)}")
    where = ", ".join(places)
    verb = "share the lead" if len(overall.best) > 1 else "leads"
    if len(overall.order) == 1:
        verb = "is the only method ranked"
    return f"{listed(map(results.label, overall.best))} {verb}, with a mean {score} {where}."


def _whether_real(overall: Ranking) -> Iterator[str]:
    analysis, metric = overall.analysis, overall.metric
    rivals = {m: d for m, d in overall.against_leader.items() if m not in overall.best}
    if not rivals:
        return
    second, gap = next(iter(rivals.items()))
    if not gap.estimate.testable:
        yield "Whether the lead is real cannot be tested on this single split."
        return
    low, high = sorted(-metric.direction * end for end in gap.interval)
    here = " on these datasets" if len(overall.scope.datasets) > 1 else ""
    yield (
        f"The lead of {metric.gain(abs(gap.estimate.mean))} over {analysis.results.label(second)} "
        f"{f'is real{here}' if gap.significant else 'could be chance'} "
        f"(95% interval {metric.span(low, high)}, {p_phrase(gap.p)})."
    )
    del rivals[second]
    for real in (gap.significant, not gap.significant):
        if others := [m for m, difference in rivals.items() if difference.significant == real]:
            if real == gap.significant:
                finding = "is real too" if real else "could be chance too"
            else:
                finding = f"is real{here}" if real else "could be chance"
            yield f"The lead over {_some(analysis, others)} {finding}."
    if analysis.n_splits == 1:
        yield "This rests on one split, so the test is cautious."


def _beyond_these_datasets(overall: Ranking) -> Iterator[str]:
    analysis, across = overall.analysis, AcrossDatasets(overall)
    label, leader = analysis.results.label, overall.order[0]
    parts = overall.scope.by_dataset()
    wins = sum(leader in Ranking(analysis, overall.metric, part).best for part in parts)
    first = min(across.mean_ranks, key=across.mean_ranks.__getitem__)  # the leader, among equals
    aside = f", but {label(first)} has the best mean rank" if first != leader else ""
    yield f"{label(leader)} is best on {wins} of the {len(parts)} datasets{aside}."
    if not across.enough_datasets:
        yield (
            "They are too few to show that a lead carries over to other data: "
            f"that test needs {across.datasets_needed} datasets."
        )
    elif apart := [method for method, p in across.p.items() if p < ALPHA]:
        yield (
            f"Taking the datasets as a sample of others, {label(overall.reference)} "
            f"differs significantly from {_some(analysis, apart)}."
        )
    else:
        yield (
            "Taking the datasets as a sample of others, no method differs significantly "
            f"from {label(overall.reference)}."
        )


def _some(analysis: Analysis, methods: list[str]) -> str:
    labels = [analysis.results.label(method) for method in methods]
    if len(labels) > MOST_NAMED:
        labels[MOST_NAMED - 1 :] = [f"{len(labels) - MOST_NAMED + 1} others"]
    return listed(labels)
