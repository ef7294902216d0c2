"""Tables of scores."""

from collections import Counter
from collections.abc import Sequence
from math import nan

import pandas as pd

from samefold.report.answer import extent
from samefold.report.items import Table
from samefold.report.rankings import Rankings, standing
from samefold.report.statistics.ranking import Ranking
from samefold.report.tables.entries import (
    brackets_note,
    deviation,
    entry,
    marks_note,
    place,
    sentences,
    spread_note,
    winners,
)

MOST_METHODS_ACROSS = 8  # with more, and few places, the methods run down the page
RECORD = "Win/tie/loss"


def overview(every: Rankings) -> Table:
    """Tabulate methods by metrics, over the whole study."""
    analysis, results = every.analysis, every.analysis.results
    rankings = [every.of(metric, analysis.whole) for metric in every.metrics]
    methods = list(dict.fromkeys([*rankings[0].order, *results.methods]))
    header = ["Method", *(ranking.metric.heading for ranking in rankings)]
    rows = [[results.label(m), *(entry(ranking, m) for ranking in rankings)] for m in methods]
    bold = {(methods.index(m), j) for j, r in enumerate(rankings, 1) for m in winners(r)}
    numbers = pd.DataFrame({"Method": [results.label(method) for method in methods]})
    for ranking in rankings:
        heading, scale = ranking.metric.heading, ranking.metric.scale
        numbers[heading] = [scale * ranking.means.get(method, nan) for method in methods]
        if not extent(results):
            numbers[f"{heading} SD"] = [scale * deviation(ranking, m) for m in methods]
        if ranking.across and ranking.metric.direction:
            numbers[f"{heading} mean rank"] = [ranking.across.mean_ranks.get(m) for m in methods]

    cells = pd.DataFrame(rows, columns=header)
    caption = f"Mean scores over {extent(results)}."
    note = sentences(brackets_note(rankings), marks_note(rankings))
    if not extent(results):
        caption, note = f"Scores on {results.datasets[0]}.", sentences(spread_note(analysis), note)
    return Table("overview", cells, caption, frozenset(bold), note=note, numbers=numbers)


def score_table(name: str, caption: str, rankings: Sequence[Ranking], overall: Ranking) -> Table:
    """Tabulate one metric in each ranking's place, and sum the places up."""
    analysis, methods = overall.analysis, overall.analysis.results.methods
    labels = [analysis.results.label(method) for method in methods]
    places = [place(analysis, ranking.scope) for ranking in rankings]
    entries = [[entry(ranking, method) for method in methods] for ranking in rankings]
    best = {(i, methods.index(m)) for i, r in enumerate(rankings) for m in winners(r)}
    footer = _footer(rankings, overall) if len(rankings) > 1 else {}
    if "Mean rank" in footer:
        best |= {(len(rankings) + 1, methods.index(method)) for method in winners(overall)}

    n_footer_rows = 0
    if len(rankings) == 1 or len(methods) > MOST_METHODS_ACROSS >= len(rankings):
        titles = [", ".join(names.values()) for names in places]
        header = ["Method", *(titles if footer else [overall.metric.heading]), *footer]
        rows = [list(row) for row in zip(labels, *entries, *footer.values(), strict=True)]
        bold = {(j, i + 1) for i, j in best}
    else:
        header, blanks = [*places[0], *labels], [""] * (len(places[0]) - 1)
        rows = [[*names.values(), *row] for names, row in zip(places, entries, strict=True)]
        rows += [[title, *blanks, *row] for title, row in footer.items()]
        bold = {(i, j + len(places[0])) for i, j in best}
        n_footer_rows = len(footer)
    return Table(
        name,
        pd.DataFrame(rows, columns=header),
        caption,
        frozenset(bold),
        note=_note(rankings, overall, footer),
        numbers=_numbers(rankings),
        footer=n_footer_rows,
    )


def _footer(rankings: Sequence[Ranking], overall: Ranking) -> dict[str, list[str]]:
    results = overall.analysis.results
    methods, reference = results.methods, results.study.settings.reference
    footer = {"Mean": [overall.metric.number(overall.means.get(m, nan)) for m in methods]}
    if overall.across and overall.metric.direction:
        footer["Mean rank"] = _mean_ranks(overall, methods)
    records = [Counter(standing(ranking, method) for ranking in rankings) for method in methods]
    texts = [f"{n[-1]}/{n[0]}/{n[1]}" if set(n) != {None} else "–" for n in records]
    if reference and set(texts) != {"–"}:
        footer[RECORD] = texts
    return footer


def _mean_ranks(ranking: Ranking, methods: list[str]) -> list[str]:
    ranks = ranking.across.mean_ranks if ranking.across else {}
    return [f"{ranks[method]:.2f}" if method in ranks else "–" for method in methods]


def _note(rankings: Sequence[Ranking], overall: Ranking, footer: dict[str, list[str]]) -> str:
    analysis, scope = overall.analysis, rankings[0].scope
    parts = [spread_note(analysis) if len(scope.cells()) == 1 else ""]
    parts += [brackets_note(rankings), marks_note(rankings)]
    if "Mean rank" in footer and scope.conditions != overall.scope.conditions:
        parts.append("The row of ranks is by each dataset's mean over the conditions.")
    if RECORD in footer:
        reference = analysis.results.label(analysis.results.study.settings.reference or "")
        parts.append(
            f"{RECORD}: how often {reference} is significantly better, not significantly "
            "different, and significantly worse."
        )
    return sentences(*parts)


def _numbers(rankings: Sequence[Ranking]) -> pd.DataFrame:
    analysis, scale = rankings[0].analysis, rankings[0].metric.scale
    frame = pd.DataFrame(
        {
            **place(analysis, ranking.scope),
            "Method": analysis.results.label(method),
            "Mean": scale * ranking.means.get(method, nan),
            "SD": scale * deviation(ranking, method),
            "Best": int(method in winners(ranking)),
            "Against reference": standing(ranking, method),
        }
        for ranking in rankings
        for method in analysis.results.methods
    )
    return frame.astype({"Against reference": "Int64"})
