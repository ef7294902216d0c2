"""Tables of the tests, within datasets and across them."""

from collections.abc import Iterator, Sequence
from math import nan

import pandas as pd

from samefold.report.items import Table
from samefold.report.rankings import standing
from samefold.report.statistics.estimates import ALPHA
from samefold.report.statistics.ranking import NEMENYI, WILCOXON, Ranking
from samefold.report.tables.entries import (
    MARKS,
    constants_as_note,
    marks_note,
    place,
    sentences,
    winners,
)
from samefold.report.wording import p_phrase, p_value


def difference_table(rankings: Sequence[Ranking]) -> Iterator[Table]:
    analysis, metric = rankings[0].analysis, rankings[0].metric
    label, rows, numbers = analysis.results.label, [], []
    for ranking in rankings:
        test = analysis.test_name(metric, ranking.scope)
        for method, difference in ranking.against_reference.items():
            names = place(analysis, ranking.scope)
            names |= {"Method": label(method), "Reference": label(ranking.reference)}
            gap, (low, high) = difference.estimate.mean, difference.interval
            shown = {
                "Difference": metric.number(gap),
                "95% interval": metric.span(low, high) or "–",
                "p": p_value(difference.p) if difference.estimate.testable else "no test",
            }
            rows.append(names | shown | {"Variance from": test})
            values = {"Difference": gap, "Low": low, "High": high}
            values = {name: metric.scale * value for name, value in values.items()}
            numbers.append(names | values | {"p": difference.p, "Test": test})
    if not rows:
        return
    cells, constants = constants_as_note(
        pd.DataFrame(rows), ["Dataset", "Reference", "Variance from"]
    )
    unit = ", in percentage points" if metric.percent else ""
    yield Table(
        "differences",
        cells,
        f"Differences in {metric.label} from the reference{unit}.",
        note=sentences(
            "Each method's score less the reference's. Intervals and p-values are Holm-adjusted "
            "within a dataset and condition.",
            constants,
        ),
        numbers=pd.DataFrame(numbers),
    )


def rank_table(name: str, overall: Ranking) -> Iterator[Table]:
    across, label, reference = overall.across, overall.analysis.results.label, overall.reference
    if not across or not overall.metric.direction:
        return
    rows, numbers = [], []
    for method in overall.order:
        rank, firsts = across.mean_ranks[method], across.wins[method]
        row = [label(method), f"{rank:.2f}{MARKS[standing(overall, method) or 0]}", str(firsts)]
        if method == reference:
            rows.append([*row, "–", "–"])
            numbers.append([label(method), rank, firsts, None, None, None, nan])
        else:
            record, p = across.record(reference, method), overall.p(reference, method)
            rows.append([*row, "/".join(map(str, record)), p_value(p) if overall.tested else "–"])
            numbers.append([label(method), rank, firsts, *record, p])
    header, counts = ["Method", "Mean rank", "Best on"], ["Wins", "Ties", "Losses"]
    frame = pd.DataFrame(numbers, columns=[*header, *counts, "p"])
    yield Table(
        name,
        pd.DataFrame(rows, columns=[*header, "Ahead/level/behind", "p"]),
        f"Ranks by {overall.metric.label} over {across.n_datasets} datasets.",
        frozenset((overall.order.index(method), 1) for method in winners(overall)),
        note=sentences(
            marks_note([overall]),
            f"Ahead/level/behind: on how many datasets {label(reference)} has the better, the "
            "same and the worse mean.",
            *_rank_tests(overall),
        ),
        numbers=frame.astype(dict.fromkeys(counts, "Int64")),
    )


def _rank_tests(overall: Ranking) -> Iterator[str]:
    if overall.across and overall.tested and overall.across.n_methods > 2:
        statistic, p = overall.across.friedman()
        finding = "differ" if p < ALPHA else "cannot be told apart"
        yield f"The ranks {finding} (Friedman χ² = {statistic:.1f}, {p_phrase(p)})."
    if overall.test == WILCOXON:
        yield "p is from Wilcoxon's signed-rank test, Holm-adjusted."
        return
    if overall.test == NEMENYI:
        yield "p is from Nemenyi's test."
    yield f"Holm-adjusted Wilcoxon tests would need {overall.datasets_needed} datasets."
