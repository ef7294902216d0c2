"""From a configuration to all the jobs of a run."""

from itertools import chain, count

from samefold.limits import MAX_FITS
from samefold.planning.conditions import conditions_of, count_splits
from samefold.planning.fit_jobs import plan_cell, plan_fits
from samefold.planning.plan import Plan
from samefold.planning.report_jobs import plan_page, plan_reports
from samefold.settings.loading import Configuration
from samefold.settings.studies import StudySettings


def build_plan(configuration: Configuration, environment: str = "") -> Plan:
    plan = Plan(configuration, environment)
    studies = {name: configuration.study(name) for name in configuration.selected_studies()}
    plan.styles = _assign_styles([study.methods for study in studies.values()])
    for name, study in studies.items():
        _plan_study(plan, name, study)
    plan.add(plan_page(plan, list(studies), unfinished={}))
    return plan


def _assign_styles(lists: list[list[str]]) -> dict[str, int]:
    """One style for a method throughout a run: the first that none of its rivals has."""
    styles: dict[str, int] = {}
    for method in dict.fromkeys(chain(*lists)):
        taken = {styles.get(rival) for methods in lists if method in methods for rival in methods}
        styles[method] = next(style for style in count() if style not in taken)
    return styles


def _plan_study(plan: Plan, name: str, study: StudySettings) -> None:
    conditions = conditions_of(study)
    n_fits = len(study.datasets) * len(conditions) * len(study.methods) * count_splits(study)
    if n_fits > MAX_FITS:
        problem = f"{n_fits:,} fits; the limit for a study is {MAX_FITS:,}."
        raise plan.configuration.fail(f"studies.{name}", "", problem)
    cells = [plan_cell(plan, study, dataset, c) for dataset in study.datasets for c in conditions]
    checks = list({cell.splits.receipt: cell.splits for cell in cells}.values())
    # Sorted, so that the order of `methods` does not reach scores.csv.
    fits = [
        (cell, method, plan_fits(plan, name, study, cell, method, checks))
        for cell in cells
        for method in sorted(study.methods)
    ]
    plan_reports(plan, name, study, fits)
