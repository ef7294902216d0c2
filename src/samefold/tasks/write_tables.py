from pathlib import Path

import pandas as pd

from samefold.ownership import publishing
from samefold.report.claims import judge
from samefold.report.contents import PAGE_FILE, free_stem, save_json
from samefold.report.items import Table
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.statistics.ranking import Ranking
from samefold.report.summary import summary
from samefold.report.tables.fits import parameter_table, time_table
from samefold.report.tables.saving import save_table
from samefold.report.tables.scores import difference_table, overview, rank_table, score_table


def write_tables(folder: str) -> None:
    analysis = Analysis(StudyResults(folder))
    cells = analysis.whole.cells()
    overall = Ranking(analysis, analysis.metric, analysis.whole)
    main, *others = [[Ranking(analysis, m, c) for c in cells] for m in analysis.metrics.values()]
    claims = [judge(analysis, claim) for claim in analysis.results.settings["claims"]]

    shown, folded = _arrange(overall, main)
    folded += [*map(score_table, others), *parameter_table(analysis), *time_table(analysis)]

    with publishing(Path(folder), "write_tables") as staging:
        out = staging / "tables"
        out.mkdir()
        taken = {"claims"}
        page = {
            part: [save_table(table, out, free_stem(table.name, taken)) for table in tables]
            for part, tables in (("shown", shown), ("folded", folded))
        }
        if claims:
            save_table(_claim_table(claims), out, "claims")
        save_json(out / PAGE_FILE, page | {"claims": claims})
        save_json(out / "summary.json", summary(overall, main))


def _arrange(overall: Ranking, cells: list[Ranking]) -> tuple[list[Table], list[Table]]:
    """The main metric's tables: those that the page shows at once, and those that it folds."""
    analysis, metric = overall.analysis, overall.metric
    first, detail = overview(analysis), score_table(cells)
    differences, ranks = list(difference_table(cells)), list(rank_table(overall))
    if len(cells) == 1:  # the overview has all the detail
        return [first, *differences], [detail]
    if min(map(len, analysis.whole)) == 1:
        return [first, detail, *ranks], differences
    means = score_table([Ranking(analysis, metric, part) for part in analysis.whole.by_dataset()])
    return [first, means, *ranks], [detail, *differences]


def _claim_table(claims: list[dict[str, str]]) -> Table:
    columns = ["claim", "paper", "measured", "interval", "verdict", "basis", "repeats"]
    cells = pd.DataFrame(claims)[columns].rename(columns=str.capitalize)
    return Table("claims", cells, "Printed claims beside what was measured, with 95% intervals.")
