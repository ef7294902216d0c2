"""Tables of scores and of the tests on them."""

from collections.abc import Iterator, Sequence
from math import isnan

import pandas as pd

from samefold.report.answer import extent
from samefold.report.items import Table
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.estimates import ALPHA
from samefold.report.statistics.ranking import NEMENYI, WILCOXON, Ranking
from samefold.report.wording import counted, listed, p_phrase, p_value


def overview(analysis: Analysis) -> Table:
    """Tabulate methods by metrics, over the whole study."""
    results = analysis.results
    rankings = [Ranking(analysis, metric, analysis.whole) for metric in analysis.metrics.values()]
    methods = list(dict.fromkeys([*rankings[0].order, *results.methods]))
    rows = [[results.label(m), *(_entry(ranking, m) for ranking in rankings)] for m in methods]
    header = ["Method", *(ranking.metric.heading for ranking in rankings)]
    bold = {(methods.index(m), j) for j, r in enumerate(rankings, 1) for m in _winners(r)}
    caption = f"Scores on {results.datasets[0]}{_spread(analysis)}."
    if len(analysis.whole.cells()) > 1:
        caption = f"Mean scores over {extent(results)}."
    cells = pd.DataFrame(rows, columns=header)
    if across := rankings[0].across:
        ranks = across.mean_ranks
        cells["Mean rank"] = [f"{ranks[m]:.2f}" if m in ranks else "–" for m in methods]
        caption += f" The best has the best mean rank; those by {analysis.metric.label} are shown."
    return Table("overview", cells, caption + _marks(rankings), frozenset(bold))


def score_table(rankings: Sequence[Ranking]) -> Table:
    """Tabulate one metric for each ranking. The longer side runs down the page."""
    analysis, metric = rankings[0].analysis, rankings[0].metric
    methods = analysis.results.methods
    labels = [analysis.results.label(method) for method in methods]
    entries = [[_entry(ranking, method) for method in methods] for ranking in rankings]
    best = {(i, methods.index(m)) for i, r in enumerate(rankings) for m in _winners(r)}
    places = [place(analysis, ranking.scope) for ranking in rankings]
    if len(rankings) < len(methods) and len(rankings) <= 8:
        header = ["Method", *(", ".join(names.values()) for names in places)]
        rows = [list(row) for row in zip(labels, *entries, strict=True)]
        bold = {(j, i + 1) for i, j in best}
    else:
        header = [*places[0], *labels]
        rows = [[*names.values(), *row] for names, row in zip(places, entries, strict=True)]
        bold = {(i, j + len(places[0])) for i, j in best}
    name, spread = metric.name, _spread(analysis)
    if (n_conditions := len(rankings[0].scope.conditions)) > 1:
        name, spread = f"{name}_by_dataset", f": mean over {n_conditions} conditions"
    caption = f"{metric.heading}{spread}.{_marks(rankings)}"
    return Table(name, pd.DataFrame(rows, columns=header), caption, frozenset(bold))


def difference_table(rankings: Sequence[Ranking]) -> Iterator[Table]:
    analysis, metric = rankings[0].analysis, rankings[0].metric
    label = analysis.results.label
    rows = [
        place(analysis, ranking.scope)
        | {
            "Method": label(method),
            "Reference": label(ranking.reference),
            "Difference": metric.number(difference.estimate.mean),
            "Interval": metric.span(*difference.interval) or "–",
            "p": p_value(difference.p) if tested else "no test",
            "Test": analysis.test_name(metric, ranking.scope),
        }
        for ranking in rankings
        for method, difference in ranking.against_reference.items()
        for tested in [difference.estimate.testable]
    ]
    if rows:
        unit = ", in points" if metric.percent else ""
        caption = (
            f"Each method's {metric.label} less the reference's{unit}. "
            "The 95% intervals and the p-values are Holm-adjusted within a dataset and condition."
        )
        yield Table("differences", pd.DataFrame(rows), caption)


def rank_table(overall: Ranking) -> Iterator[Table]:
    across, label, reference = overall.across, overall.analysis.results.label, overall.reference
    if not across:
        return
    rows = []
    for method in overall.order:
        record, p = "–", "–"
        if method != reference:
            record = " / ".join(map(str, across.record(reference, method)))
            p = p_value(overall.p(reference, method)) if overall.tested else "too few datasets"
        rank = f"{across.mean_ranks[method]:.2f}"
        rows.append([label(method), rank, str(across.wins[method]), record, p])
    caption = (
        f"Ranks by {overall.metric.label} over {across.n_datasets} datasets, with the wins, ties "
        f"and losses of {label(reference)} against each method."
    )
    if overall.tested and across.n_methods > 2:
        statistic, friedman_p = across.friedman()
        finding = "differ" if friedman_p < ALPHA else "cannot be told apart"
        caption += f" The ranks {finding} (Friedman χ² = {statistic:.1f}, {p_phrase(friedman_p)})."
    if overall.test == WILCOXON:
        caption += " p is from Wilcoxon's signed-rank test, Holm-adjusted."
    else:
        caption += " p is from Nemenyi's test." if overall.test == NEMENYI else ""
        caption += (
            f" Holm-adjusted Wilcoxon tests could not reach p < {ALPHA} with fewer than "
            f"{overall.datasets_needed} datasets."
        )
    header = ["Method", "Mean rank", "Best on", "Wins / ties / losses", "p"]
    yield Table("ranks", pd.DataFrame(rows, columns=header), caption)


def place(analysis: Analysis, cell: Scope) -> dict[str, str]:
    """Return the columns that tell a dataset and condition from the study's others."""
    datasets, conditions = analysis.whole
    names = {"Dataset": cell.datasets[0]} if len(datasets) > 1 or len(conditions) == 1 else {}
    return names | ({"Condition": cell.conditions[0]} if cell.conditions != conditions else {})


def _entry(ranking: Ranking, method: str) -> str:
    analysis, metric, scope = ranking.analysis, ranking.metric, ranking.scope
    if method not in ranking.means:
        failed, total = analysis.failures(scope, method)
        return f"{failed} of {total} failed" if failed else "–"
    text = metric.number(ranking.means[method])
    if len(scope.cells()) == 1:
        deviation = analysis.deviation(metric, scope, method)
        if not isnan(deviation):
            text += f" ± {metric.number(deviation)}"
    marked = metric.direction and ranking.tested and method not in ranking.best
    return f"{text} †" if marked and ranking.tied_with_best(method) else text


def _marks(rankings: Sequence[Ranking]) -> str:
    ranked = [ranking for ranking in rankings if _winners(ranking)]
    untested = dict.fromkeys(r.metric.label for r in ranked if not r.tested)
    if untested and all(r.across and not r.tested for r in ranked):
        return " Bold: the best. The datasets are too few for a test across them."
    caveat = f" One test set allows no test of {listed(untested, 'or')}." if untested else ""
    return f" Bold: the best. †: not significantly different from it.{caveat}" if ranked else ""


def _winners(ranking: Ranking) -> list[str]:
    return ranking.best if ranking.metric.direction and len(ranking.order) > 1 else []


def _spread(analysis: Analysis) -> str:
    if analysis.n_splits == 1:
        return ", from one split"
    if analysis.pooled:
        return ", from the predictions of all splits together"
    return f": mean ± standard deviation over {counted(analysis.n_splits, 'split')}"
