"""The folder tables/."""

from pathlib import Path

import pandas as pd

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
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.statistics.ranking import Ranking, cell_rankings
from samefold.report.summary import summary
from samefold.report.tables.fits import parameter_table, time_table
from samefold.report.tables.saving import save_table
from samefold.report.tables.scores import difference_table, overview, rank_table, score_table


def write_tables(results: StudyResults, out: Path) -> None:
    """Write every table and summary.json into `out`, which is to become the study's tables/."""
    analysis = Analysis(results)
    overall = Ranking(analysis, analysis.metric, analysis.whole)
    cells = cell_rankings(analysis, analysis.metric)
    claims = [judge(analysis, claim) for claim in results.study.settings.claims]
    shown, folded = arrange_tables(overall, cells)
    out.mkdir(parents=True, exist_ok=True)
    taken = {"claims"}

    def save(tables: list[Table]) -> list[TableEntry]:
        return [save_table(t, out, free_stem(t.name, taken), results.name) for t in tables]

    contents = TableContents(
        shown=save(shown), folded=save(folded), claims=claims, notes=metric_notes(results)
    )
    if claims:
        save_table(claim_table(claims), out, "claims", results.name)
    save_json(out / PAGE_FILE, contents)
    save_json(out / "summary.json", summary(overall, cells))


def arrange_tables(overall: Ranking, cells: list[Ranking]) -> tuple[list[Table], list[Table]]:
    """Return the tables that the page shows at once, and those that it folds."""
    analysis, metric = overall.analysis, overall.metric
    first, detail = overview(analysis), score_table(cells)
    differences, ranks = list(difference_table(cells)), list(rank_table(overall))
    others = [other for other in analysis.metrics.values() if other is not metric]
    rest = [score_table(cell_rankings(analysis, other)) for other in others]
    rest += [*parameter_table(analysis), *time_table(analysis)]
    if len(cells) == 1:  # the overview has all the detail
        return [first, *differences], [detail, *rest]
    if min(map(len, analysis.whole)) == 1:
        return [first, detail, *ranks], [*differences, *rest]
    means = score_table([Ranking(analysis, metric, part) for part in analysis.whole.by_dataset()])
    return [first, means, *ranks], [detail, *differences, *rest]


def claim_table(claims: list[ClaimRow]) -> Table:
    columns = ["claim", "paper", "measured", "interval", "verdict", "basis", "repeats"]
    cells = pd.DataFrame(map(dict, claims))[columns].rename(columns=str.capitalize)
    return Table("claims", cells, "Printed claims beside what was measured, with 95% intervals.")
