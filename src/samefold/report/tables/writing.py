"""The folder tables/."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from samefold.metrics.metric import Metric
from samefold.report.citations import bibliography, latex_paragraph
from samefold.report.claims import judge
from samefold.report.contents import (
    PAGE_FILE,
    ClaimRow,
    TableContents,
    TableEntry,
    free_stem,
    save_json,
)
from samefold.report.items import Table
from samefold.report.notes import metric_notes
from samefold.report.protocol.paragraph import protocol
from samefold.report.rankings import Rankings
from samefold.report.results import StudyResults
from samefold.report.standings import standings
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.summary import summary
from samefold.report.tables.comparisons import difference_table, rank_table
from samefold.report.tables.datasets import dataset_table
from samefold.report.tables.entries import constants_as_note
from samefold.report.tables.fits import parameter_table, time_table
from samefold.report.tables.macros import macro_text
from samefold.report.tables.saving import save_table
from samefold.report.tables.scores import overview, score_table


def write_tables(results: StudyResults, out: Path) -> None:
    """Write every table and summary.json into `out`, which is to become the study's tables/."""
    analysis = Analysis(results)
    rankings = Rankings(analysis)
    claims = [judge(analysis, claim) for claim in results.study.settings.claims]
    shown, folded = arrange_tables(rankings)
    out.mkdir(parents=True, exist_ok=True)
    taken = {"claims", "numbers", "methods"}

    def save(tables: list[Table]) -> list[TableEntry]:
        return [save_table(t, out, free_stem(t.name, taken), results.study) for t in tables]

    paragraph = protocol(rankings.overall)
    texts = {
        "methods.tex": latex_paragraph(paragraph),
        "references.bib": bibliography(paragraph, results.study),
        "numbers.tex": macro_text(rankings),
    }
    for name, text in texts.items():
        (out / name).write_text(text, encoding="utf-8", newline="")
    contents = TableContents(
        shown=save(shown),
        folded=save(folded),
        claims=claims,
        notes=metric_notes(results),
        standings=standings(rankings.overall),
        texts=list(texts),
    )
    if claims:
        save_table(claim_table(claims), out, "claims", results.study)
    save_json(out / PAGE_FILE, contents)
    save_json(out / "summary.json", summary(rankings.overall, rankings.cells(rankings.main)))


def arrange_tables(rankings: Rankings) -> tuple[list[Table], list[Table]]:
    """Return the tables that the page shows at once, and those that it folds."""
    analysis, (main, *others) = rankings.analysis, rankings.metrics
    *means, detail = _score_tables(rankings, main)
    differences = list(difference_table(rankings.cells(main)))
    ranks = list(rank_table("ranks", rankings.overall))
    rest = [table for metric in others for table in _score_tables(rankings, metric)]
    for metric in others:
        rest += rank_table(f"ranks_{metric.name}", rankings.of(metric, analysis.whole))
    rest += [dataset_table(analysis.results.study)]
    rest += [*parameter_table(analysis), *time_table(analysis)]
    if len(analysis.whole.cells()) == 1:  # the overview has all the detail
        return [overview(rankings), *differences], [detail, *rest]
    if means:
        return [overview(rankings), *means, *ranks], [detail, *differences, *rest]
    return [overview(rankings), detail, *ranks], [*differences, *rest]


def _score_tables(rankings: Rankings, metric: Metric) -> Iterator[Table]:
    """Yield any means over conditions and over datasets, and then the table of all scores."""
    whole = rankings.analysis.whole
    overall, (datasets, conditions) = rankings.of(metric, whole), whole
    if len(datasets) > 1 and len(conditions) > 1:
        parts = rankings.by_dataset(metric)
        caption = f"{metric.heading}, as the mean over {len(conditions)} conditions."
        yield score_table(f"{metric.name}_by_dataset", caption, parts, overall)
        parts = [rankings.of(metric, Scope(datasets, (name,))) for name in conditions]
        caption = f"{metric.heading}, as the mean over {len(datasets)} datasets."
        yield score_table(f"{metric.name}_by_condition", caption, parts, overall)
    where = datasets[0] if len(datasets) == 1 else f"{len(datasets)} datasets"
    yield score_table(metric.name, f"{metric.heading} on {where}.", rankings.cells(metric), overall)


def claim_table(claims: list[ClaimRow]) -> Table:
    columns = ["claim", "paper", "measured", "interval", "verdict", "basis", "repeats", "note"]
    whole = pd.DataFrame(map(dict, claims))[columns].rename(columns=str.capitalize)
    cells, constants = constants_as_note(whole, ["Basis", "Repeats", "Note"])
    caption = "Printed claims beside what was measured, with 95% intervals."
    return Table("claims", cells, caption, note=constants, numbers=whole)
