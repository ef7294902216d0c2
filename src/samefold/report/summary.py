"""tables/summary.json: the outcome, for programs. docs/results.md has the format."""

from collections.abc import Iterable
from math import isnan
from typing import Any

from samefold.report.answer import answer
from samefold.report.protocol import protocol
from samefold.report.statistics.ranking import Ranking


def summary(overall: Ranking, rankings: Iterable[Ranking]) -> dict[str, Any]:
    return {
        "answer": answer(overall),
        "metric": overall.metric.name,
        "leader": next(iter(overall.order), None),
        "protocol": protocol(overall),
        "rankings": [_described(ranking) for ranking in rankings],
    }


def _described(ranking: Ranking) -> dict[str, Any]:
    analysis, metric, scope = ranking.analysis, ranking.metric, ranking.scope
    rows = [
        {
            "method": method,
            "label": analysis.results.label(method),
            "mean": _plain(analysis.mean(metric, scope, method)),
            "sd": _plain(analysis.deviation(metric, scope, method)),
            "complete": method in ranking.means,
            "tied_with_best": ranking.tied_with_best(method),
        }
        for method in dict.fromkeys([*ranking.order, *analysis.results.methods])
    ]
    return {
        "dataset": scope.datasets[0],
        "condition": scope.conditions[0],
        "metric": metric.name,
        "percent": metric.percent,
        "rows": rows,
    }


def _plain(value: float) -> float | None:
    return None if isnan(value) else round(value, 10)
