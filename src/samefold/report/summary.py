"""The outcome of a study, as tables/summary.json holds it."""

from collections.abc import Iterable
from math import isnan

from samefold.report.answer import answer
from samefold.report.citations import plain_text
from samefold.report.contents import RankingRow, RankingSummary, Summary
from samefold.report.doubts import doubts
from samefold.report.protocol.paragraph import protocol
from samefold.report.statistics.ranking import Ranking


def summary(overall: Ranking, rankings: Iterable[Ranking]) -> Summary:
    return Summary(
        answer=answer(overall),
        metric=overall.metric.name,
        leader=overall.leader,
        protocol=plain_text(protocol(overall)),
        rankings=[summarise_ranking(ranking) for ranking in rankings],
        doubts=doubts(overall),
    )


def summarise_ranking(ranking: Ranking) -> RankingSummary:
    analysis, metric, scope = ranking.analysis, ranking.metric, ranking.scope
    rows = [
        RankingRow(
            method=method,
            label=analysis.results.label(method),
            mean=_plain(analysis.mean(metric, scope, method)),
            sd=_plain(analysis.deviation(metric, scope, method)),
            complete=method in ranking.means,
            tied_with_best=ranking.tied_with_best(method),
        )
        for method in dict.fromkeys([*ranking.order, *analysis.results.methods])
    ]
    return RankingSummary(
        dataset=scope.datasets[0],
        condition=scope.conditions[0],
        metric=metric.name,
        percent=metric.percent,
        rows=rows,
        leader=ranking.leader,
        majority=_plain(analysis.majority(metric, scope)),
    )


def _plain(value: float) -> float | None:
    return None if isnan(value) else round(value, 10)
