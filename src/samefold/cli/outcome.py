"""What `compare` prints when its study has run."""

import shlex
import textwrap
from pathlib import Path

from samefold.cli.flags import in_flag_terms
from samefold.doubts.doubt import copies_note
from samefold.errors import InputError
from samefold.metrics.metric import Metric
from samefold.report.contents import MODEL_ENTRIES, MODELS_FILE, RankingSummary, read_summary
from samefold.settings.description import DESCRIPTION_FILE, parse_description


def print_outcome(results: Path, study_file: Path) -> None:
    summary = read_summary(results)
    study = parse_description((results / DESCRIPTION_FILE).read_bytes())
    metric, rankings = study.metric(summary.metric), summary.rankings
    lines = _ranking(rankings[0], metric) if len(rankings) == 1 else _matrix(rankings, metric)
    if n_copies := sum(data.n_copies for data in study.datasets.values()):
        print(in_flag_terms(copies_note(n_copies)), end="\n\n")
    answer = textwrap.fill(in_flag_terms(" ".join(summary.answer)), 100, break_on_hyphens=False)
    print(*lines, "", answer, sep="\n")
    for doubt in summary.doubts:
        if not any(doubt.text in sentence for sentence in summary.answer):
            print(textwrap.fill(in_flag_terms(study.doubt_line(doubt)), 100))
    reasons: dict[str, str] = {}
    for failure in study.failures:
        reasons.setdefault(failure.method, f"{failure.message} ({results / failure.log})")
    for method, reason in reasons.items():
        print(f"{method} failed: {reason}")

    print(f"\nPage:    {(results.parent / 'index.html').absolute()}")
    print(f"Tables:  {results / 'tables'} (.tex, .md, .csv)")
    print(f"Study:   {study_file}")
    if len(study.datasets) == 1:
        print(f"Model:   {_model(results / 'models')}")
    if all(row.mean is None for ranking in rankings for row in ranking.rows):
        raise InputError("No method could be fitted.")


def _model(folder: Path) -> str:
    [model] = MODEL_ENTRIES.validate_json((folder / MODELS_FILE).read_bytes())
    if not model.file:
        return f"not saved: {': '.join(filter(None, [model.method, model.error]))}"
    trust = [word for name in model.trust for word in ("--trust", name)]
    words = ["samefold", "predict", str(folder / model.file), "NEW_DATA", *trust]
    return f"{model.method}, refitted on {model.rows}: {shlex.join(words)}"


def _ranking(ranking: RankingSummary, metric: Metric) -> list[str]:
    width = max(len(row.label) for row in ranking.rows)
    lines = [f"    {'':{width}}  {metric.heading}, mean ± SD"]
    for place, row in enumerate(ranking.rows, 1):
        if row.mean is None:
            lines.append(f"    {row.label:{width}}  not ranked, as fits failed or gave no score")
            continue
        line = f"{place:2}  {row.label:{width}}  {metric.number(row.mean):>6}"
        if row.sd is not None:
            line += f" ± {metric.number(row.sd):>5}"
        if place > 1 and row.tied_with_best:
            line += "  not clearly behind the best"
        lines.append(line)
    return lines


def _matrix(rankings: list[RankingSummary], metric: Metric) -> list[str]:
    """Give a row of means for each dataset and condition, and a column for each method."""
    labels = dict(sorted((row.method, row.label) for row in rankings[0].rows))
    has_conditions = len({ranking.condition for ranking in rankings}) > 1
    table = [[metric.heading, *labels.values()]]
    for ranking in rankings:
        means = {r.method: metric.number(r.mean) for r in ranking.rows if r.mean is not None}
        title = f"{ranking.dataset}, {ranking.condition}" if has_conditions else ranking.dataset
        table.append([title, *(means.get(method, "-") for method in labels)])
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    lines = []
    for title, *cells in table:
        aligned = (cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        lines.append("  ".join([title.ljust(first), *aligned]))
    return lines
