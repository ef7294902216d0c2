"""The ranking that opens a study's page, as places along one axis."""

from math import isnan

from samefold.report.contents import Standing, Standings
from samefold.report.rankings import splits_phrase
from samefold.report.statistics.ranking import Ranking


def standings(overall: Ranking) -> Standings | None:
    if not overall.order:
        return None
    analysis, metric, across = overall.analysis, overall.metric, overall.across
    if across:
        title = f"Mean rank by {metric.label} over {across.n_datasets} datasets"
        texts = {method: f"{rank:.2f}" for method, rank in across.mean_ranks.items()}
        merits = {method: -rank for method, rank in across.mean_ranks.items()}
    else:
        title = metric.heading
        texts = {method: metric.number(mean) for method, mean in overall.means.items()}
        merits = {method: metric.direction * mean for method, mean in overall.means.items()}
    spreads = dict.fromkeys(merits, 0.0)
    if len(overall.scope.datasets) == 1:
        found = {method: analysis.deviation(metric, overall.scope, method) for method in merits}
        spreads = {method: 0 if isnan(spread) else spread for method, spread in found.items()}

    low = min(merits[method] - spreads[method] for method in merits)
    high = max(merits[method] + spreads[method] for method in merits)
    if across:
        low, high = -across.n_methods, -1

    def share(merit: float) -> float:
        return round((merit - low) / (high - low), 4) if high > low else 0.5

    rows = [
        Standing(
            label=analysis.results.label(method),
            text=texts[method],
            place=share(merits[method]),
            bar=(share(merits[method] - spreads[method]), share(merits[method] + spreads[method])),
            is_behind=not overall.tied_with_best(method),
            is_reference=overall.reference_is_named and method == overall.reference,
        )
        for method in overall.order
    ]
    key = ["Further right is better."]
    if any(spreads.values()):
        key.append(f"Bars: ± one standard deviation over {splits_phrase(analysis)}.")
    if any(row.is_behind for row in rows):
        key.append("Hollow: significantly behind the best.")
    return Standings(title=title, key=" ".join(key), rows=rows)
