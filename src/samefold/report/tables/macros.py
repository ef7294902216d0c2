"""numbers.tex: the numbers that a paper's text quotes, so that a rerun updates them."""

import re
from collections.abc import Iterator
from math import isnan

from samefold.report.rankings import Rankings
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.ranking import Ranking
from samefold.report.tables.entries import deviation
from samefold.report.tables.escaping import escape, with_macros
from samefold.report.wording import p_value

DEFINITIONS = r"""% Numbers for the text: \samefold{KEY} prints one. An unknown key is an error.
\providecommand{\samefold}[1]{\ifcsname samefold/\detokenize{#1}\endcsname
  \csname samefold/\detokenize{#1}\endcsname
  \else\PackageError{samefold}{No number has the key \detokenize{#1}}{See numbers.tex.}\fi}
\providecommand{\setsamefold}[2]{\expandafter\gdef\csname samefold/\detokenize{#1}\endcsname{#2}}"""
Quantity = tuple[str, list[str], str]  # its name, the methods that it is about, and its text


def macro_text(rankings: Rankings) -> str:
    analysis, results = rankings.analysis, rankings.analysis.results
    keys = _keys([*results.methods, *results.datasets, *results.conditions, *analysis.metrics])
    values = {
        "datasets": str(len(results.datasets)),
        "methods": str(len(results.methods)),
        "splits": str(analysis.n_splits),
    }
    for metric in rankings.metrics:
        for names, scope in _scopes(analysis):
            for quantity, methods, text in _quantities(rankings.of(metric, scope)):
                parts = [keys[name] for name in (metric.name, *methods, *names)]
                values.setdefault("/".join([quantity, *parts]), text)
    study = _key(results.name)
    lines = [rf"\setsamefold{{{study}/{key}}}{{{escape(text)}}}" for key, text in values.items()]
    return "\n".join([DEFINITIONS, *with_macros(lines), ""])


def _scopes(analysis: Analysis) -> Iterator[tuple[list[str], Scope]]:
    """Yield the whole study, and each of its parts after the names that pick it out."""
    whole = analysis.whole
    yield [], whole
    for scope in whole.by_dataset():
        yield [*scope.datasets], scope
    if len(whole.conditions) > 1:
        for condition in whole.conditions:
            yield [condition], Scope(whole.datasets, (condition,))
        for scope in whole.cells():
            yield [*scope.datasets, *scope.conditions], scope


def _quantities(ranking: Ranking) -> Iterator[Quantity]:
    metric, reference, across = ranking.metric, ranking.reference, ranking.across
    named = ranking.analysis.results.study.settings.reference
    if metric.direction and ranking.order:
        yield "best", [], ranking.analysis.results.label(ranking.order[0])
    for method, mean in ranking.means.items():
        yield "mean", [method], metric.number(mean)
        if not isnan(spread := deviation(ranking, method)):
            yield "sd", [method], metric.number(spread)
        if not metric.direction:
            continue
        if across:
            yield "rank", [method], f"{across.mean_ranks[method]:.2f}"
            yield "first", [method], str(across.wins[method])
        if method != named == reference:
            for name, text in _against_reference(ranking, method):
                yield name, [method], text


def _against_reference(ranking: Ranking, rival: str) -> Iterator[tuple[str, str]]:
    metric, reference = ranking.metric, ranking.reference
    yield (
        "gain",
        metric.number(metric.direction * (ranking.means[reference] - ranking.means[rival])),
    )
    if ranking.across:
        record = map(str, ranking.across.record(reference, rival))
        yield from zip(("ahead", "level", "behind"), record, strict=True)
    if isnan(p := ranking.p(reference, rival)):
        return
    yield "p", p_value(p)
    if not ranking.across:
        ends = sorted(metric.direction * e for e in ranking.difference(reference, rival).interval)
        yield from zip(("low", "high"), map(metric.number, ends), strict=True)


def _keys(names: list[str]) -> dict[str, str]:
    """Give each name a key of its own that is safe in LaTeX."""
    keys: dict[str, str] = {}
    for name in sorted(set(names), key=lambda name: (_key(name) != name, name)):
        key = _key(name)
        while key in keys.values():
            key += "+"
        keys[name] = key
    return keys


def _key(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+-]+", "-", name)
