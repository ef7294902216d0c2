"""A score as a table's cell, and the note that explains its marks."""

from collections.abc import Sequence
from math import isnan, nan

import pandas as pd

from samefold.report.rankings import splits_phrase, standing
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.ranking import Ranking
from samefold.report.wording import listed

MARKS = {-1: " •", 0: "", 1: " ○"}


def deviation(ranking: Ranking, method: str) -> float:
    if len(ranking.scope.cells()) > 1 or method not in ranking.means:
        return nan
    return ranking.analysis.deviation(ranking.metric, ranking.scope, method)


def entry(ranking: Ranking, method: str) -> str:
    if method not in ranking.means:
        failed, total = ranking.analysis.failures(ranking.scope, method)
        return f"{failed} of {total} failed" if failed else "–"
    text, spread = ranking.metric.number(ranking.means[method]), deviation(ranking, method)
    if not isnan(spread):
        text += f" ± {ranking.metric.number(spread)}"
    if ranking.across and ranking.metric.direction:
        text += f" ({ranking.across.mean_ranks[method]:.2f})"
    return text + MARKS[standing(ranking, method) or 0]


def winners(ranking: Ranking) -> list[str]:
    return ranking.best if ranking.metric.direction and len(ranking.order) > 1 else []


def marks_note(rankings: Sequence[Ranking]) -> str:
    ranked = [ranking for ranking in rankings if winners(ranking)]
    if not ranked:
        return ""
    results, across = ranked[0].analysis.results, ranked[0].across
    best = "Bold: the best mean rank." if across else "Bold: the best."
    untested = dict.fromkeys(r.metric.label for r in ranked if not r.tested)
    caveat = ""
    if untested and across:
        caveat = " The datasets are too few for a test across them."
    elif untested:
        caveat = f" One test set allows no test of {listed(untested, 'or')}."
    if any(ranking.doubted for ranking in ranked):
        caveat += " A doubt about the data is open."
    if not any(ranking.tested for ranking in ranked):
        return best + caveat
    marks = "•: significantly worse than the best"
    if reference := results.study.settings.reference:
        marks = f"•/○: significantly worse/better than {results.label(reference)}"
    return f"{best} {marks} (p < 0.05, adjusted for multiple comparisons).{caveat}"


def brackets_note(rankings: Sequence[Ranking]) -> str:
    has_ranks = any(ranking.across and ranking.metric.direction for ranking in rankings)
    return "In brackets: the mean rank over the datasets." if has_ranks else ""


def spread_note(analysis: Analysis) -> str:
    if analysis.n_splits == 1:
        return "Scores on one split."
    if analysis.pooled:
        return "Scores on the predictions of all splits together."
    return f"Mean ± standard deviation over {splits_phrase(analysis)}."


def place(analysis: Analysis, scope: Scope) -> dict[str, str]:
    """Return the columns that tell a part of the study from its other parts."""
    datasets, conditions = analysis.whole
    names = {"Dataset": scope.datasets[0]} if scope.datasets != datasets else {}
    if scope.conditions != conditions:
        names["Condition"] = scope.conditions[0]
    return names or {"Dataset": datasets[0]}


def constants_as_note(cells: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """Take out those of the columns that hold one value, and say it once."""
    constant = [name for name in columns if name in cells and cells[name].nunique() == 1]
    values = {name: cells[name].iloc[0].removesuffix(".") for name in constant}
    said = [f"{name}: {value}." for name, value in values.items() if value]
    return cells.drop(columns=constant), " ".join(said)


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)
