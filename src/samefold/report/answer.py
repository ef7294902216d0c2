"""A study's outcome in plain sentences: doubts about the data, and then three at most.

They are about the study's `reference` if it has one, and otherwise about the best method.
"""

from collections.abc import Iterator
from math import isfinite, isnan

from samefold.report.doubts import majority_sentence
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import ROWS
from samefold.report.statistics.ranking import WILCOXON, Ranking
from samefold.report.statistics.ranks import AcrossDatasets
from samefold.report.wording import counted, listed, p_phrase

MOST_NAMED = 4
MOST_DOUBTS = 3
NARROW = 0.02  # a gain too small to matter; for a metric with no bounds, as a share of the score


def answer(overall: Ranking) -> list[str]:
    results = overall.analysis.results
    sentences = list(_opening(overall))
    if not overall.order:
        return [*sentences, "No method has a score for every fit, so none is ranked overall."]
    sentences += _findings(overall)
    if left_out := [method for method in results.methods if method not in overall.means]:
        failed = any(overall.analysis.failures(overall.scope, method)[0] for method in left_out)
        reason = "fits failed" if failed else f"some fits gave no {overall.metric.label}"
        sentences.append(f"Not ranked, because {reason}: {listed(map(results.label, left_out))}.")
    return sentences


def extent(results: StudyResults) -> str:
    """Say what overall scores are averaged over; nothing for one dataset in one condition."""
    sizes = {"dataset": len(results.datasets), "condition": len(results.conditions)}
    return " and ".join(counted(n, noun) for noun, n in sizes.items() if n > 1)


def _opening(overall: Ranking) -> Iterator[str]:
    study = overall.analysis.results.study
    for doubt in study.doubts[:MOST_DOUBTS]:
        yield study.doubt_line(doubt)
    if len(study.doubts) > MOST_DOUBTS:
        yield f"The page lists {counted(len(study.doubts) - MOST_DOUBTS, 'more doubt')}."
    chosen = study.settings.metric
    if chosen in overall.analysis.metrics and chosen != overall.metric.name:
        yield (
            f"The metric '{chosen}' does not declare which way is better, "
            "so methods are ranked by accuracy."
        )
    elif chosen != overall.metric.name:
        yield f"No fit gave the metric '{chosen}', so methods are ranked by accuracy."


def _findings(overall: Ranking) -> Iterator[str]:
    subject, label = overall.reference, overall.analysis.results.label
    if overall.across:
        yield _place_by_rank(overall, overall.across)
    elif overall.leader is None and len(overall.scope.datasets) == 1:
        yield majority_sentence(overall)
        if subject != overall.order[0]:
            yield f"{label(subject)} has {overall.metric.level(overall.means[subject])}."
    else:
        yield _place_by_score(overall)

    rivals = [method for method in overall.order if method != subject]
    if not rivals or not any(map(overall.beats_majority_on, overall.best)):
        return
    if overall.doubted:
        yield "No lead can be trusted while a doubt about the data is open."
        return
    if overall.across:
        yield _record_against(overall, overall.across, rivals[0])
    else:
        yield _gap_to(overall, rivals[0])
    if overall.tested and rivals[1:]:
        yield _against_the_rest(overall, rivals[1:])


def _place_by_score(overall: Ranking) -> str:
    results, metric, subject = overall.analysis.results, overall.metric, overall.reference
    who = results.label(subject)
    if len(overall.order) == 1:
        place = f"{who} is the only method ranked"
    elif subject not in overall.best:
        place = f"{who} is in place {overall.order.index(subject) + 1} of {len(overall.order)}"
    elif len(overall.best) > 1:
        sharing = [subject, *(method for method in overall.best if method != subject)]
        place = f"{_some(overall, sharing)} share the lead"
    else:
        place = f"{who} leads"
    if len(results.datasets) == 1:
        place += f" on {results.datasets[0]}"
    kind = metric.label if overall.analysis.pooled else f"mean {metric.label}"
    score = f"{kind} {metric.level(overall.means[subject])}"
    if extent(results):
        score += f" over {extent(results)}"
    guess = overall.analysis.majority(metric, overall.scope)
    if not overall.beats_majority_on(subject):
        ending = ", but does not clearly beat the majority guess"
        if not isnan(guess):
            ending += f" ({metric.level(guess)})"
    elif isnan(guess):
        ending = ", and beats the majority guess"
    else:
        ending = f" (majority guess: {metric.level(guess)})"
    return f"{place}, with {score}{ending}."


def _place_by_rank(overall: Ranking, across: AcrossDatasets) -> str:
    label, subject, best = overall.analysis.results.label, overall.reference, overall.order[0]
    rank = f"{across.mean_ranks[subject]:.2f} among {across.n_methods} methods"
    if subject not in overall.best:
        place = f"has a mean rank of {rank}, behind {label(best)} ({across.mean_ranks[best]:.2f})"
    elif overall.leader is None:
        place = f"has the best mean rank, {rank}, but no method leads"
    elif len(overall.best) > 1:
        place = f"shares the lead, with a mean rank of {rank}"
    else:
        place = f"leads, with a mean rank of {rank}"
    beaten = len(overall.beats_majority_on(subject))
    return (
        f"By {overall.metric.label}, {label(subject)} {place}: it is best on "
        f"{across.wins[subject]} of {across.n_datasets} datasets, and beats the majority guess "
        f"on {'all' if beaten == across.n_datasets else beaten}."
    )


def _gap_to(overall: Ranking, rival: str) -> str:
    """Say whether the gap between the subject and its strongest rival is real, on one dataset."""
    metric, subject, label = overall.metric, overall.reference, overall.analysis.results.label
    gap = overall.difference(subject, rival)
    if not gap.estimate.testable:
        return f"Whether the gap to {label(rival)} is real cannot be tested on this one test set."
    gain = metric.direction * gap.estimate.mean
    low, high = sorted(metric.direction * end for end in gap.interval)
    narrow = NARROW if isfinite(gap.bound) else NARROW * abs(overall.means[subject])
    if not gap.significant and max(-low, high) <= narrow:
        numbers = f"95% interval {metric.span(low, high)}, {p_phrase(gap.p)}"
        most = metric.gain(high)
        return f"{label(subject)} has no gain above {most} over {label(rival)} ({numbers})."

    if subject in overall.best and rival in overall.best:
        what = f"Its tie with {label(rival)}"
    elif gain >= 0:
        what = f"The lead of {metric.gain(gain)} over {label(rival)}"
    else:
        what = f"Its gap of {metric.gain(-gain)} behind {label(rival)}"
        low, high = -high, -low
    numbers = f"95% interval {metric.span(low, high)}, {p_phrase(gap.p)}"
    if gap.significant:
        once = overall.test == ROWS and not overall.analysis.pooled
        return f"{what} is real{' for these fitted models' if once else ''} ({numbers})."
    remedy = "more repeats could" if gap.repeats_could_decide else "only more data could"
    return f"{what} could be chance ({numbers}); {remedy} decide it."


def _record_against(overall: Ranking, across: AcrossDatasets, rival: str) -> str:
    subject, analysis = overall.reference, overall.analysis
    wins, _, losses = across.record(subject, rival)
    parts = [Ranking(analysis, overall.metric, part) for part in overall.scope.by_dataset()]
    standings = [part.standing(subject, rival) for part in parts]
    record = (
        f"Against {analysis.results.label(rival)} it wins on {_count(wins, standings.count(1))} "
        f"and loses on {_count(losses, standings.count(-1))}"
    )
    standing, p = overall.standing(subject, rival), overall.p(subject, rival)
    if standing:
        return f"{record}: {'the lead' if standing > 0 else 'the gap'} is real ({p_phrase(p)})."
    if overall.test == WILCOXON:
        return f"{record}, which could be chance across datasets ({p_phrase(p)})."
    return (
        f"{record}; the datasets are too few to show that this carries over to others, "
        f"which takes {overall.datasets_needed}."
    )


def _count(datasets: int, significant: int) -> str:
    return f"{datasets} ({significant} significantly)" if significant else str(datasets)


def _against_the_rest(overall: Ranking, rivals: list[str]) -> str:
    phrases = {1: "the lead over {} is real", -1: "the gap behind {} is real"}
    phrases[0] = "the difference from {} could be chance"
    clauses = []
    for standing, phrase in phrases.items():
        if alike := [r for r in rivals if overall.standing(overall.reference, r) == standing]:
            clauses.append(phrase.format(_some(overall, alike)))
    sentence = "; ".join(clauses)
    if overall.across:
        return f"Across datasets, {sentence}."
    return f"{sentence[0].upper()}{sentence[1:]}."


def _some(overall: Ranking, methods: list[str]) -> str:
    labels = [overall.analysis.results.label(method) for method in methods]
    if len(labels) > MOST_NAMED:
        labels[MOST_NAMED - 1 :] = [f"{len(labels) - MOST_NAMED + 1} others"]
    return listed(labels)
