"""From a configuration to all the jobs of a run."""

from itertools import chain, count
from pathlib import Path

from samefold.limits import MAX_FITS
from samefold.ownership import HIDDEN
from samefold.planning.data_jobs import add_stored_job
from samefold.planning.fit_jobs import MethodFits, Trial, plan_fits, plan_trial
from samefold.planning.import_jobs import plan_import
from samefold.planning.plan import RESULTS, Plan
from samefold.planning.report_jobs import plan_page, plan_reports
from samefold.settings.conditions import conditions_by_fit, count_splits
from samefold.settings.loading import Configuration
from samefold.settings.studies import StudySettings


def build_plan(configuration: Configuration, environment: str = "") -> Plan:
    studies = {name: configuration.study(name) for name in configuration.selected_studies()}
    datasets = [dataset for study in studies.values() for dataset in study.datasets]
    plan = Plan(
        configuration, choose_store(Path(), _own_paths(configuration, datasets)), environment
    )
    plan.styles = _assign_styles([study.methods for study in studies.values()])
    for name, study in studies.items():
        _plan_study(plan, name, study)
    plan.add(plan_page(plan, list(studies), unfinished={}))
    return plan


def choose_store(folder: Path, own_paths: list[Path]) -> str:
    """Prepared data go to `data`, unless that is the user's own folder of images."""
    hidden = f"{HIDDEN}/data"
    is_taken = (folder / "data").resolve() in [path.resolve() for path in own_paths]
    return hidden if is_taken or (folder / hidden).is_dir() else "data"


def _own_paths(configuration: Configuration, datasets: list[str]) -> list[Path]:
    paths = []
    for name in datasets:
        dataset = configuration.settings.datasets[name]
        if dataset.path and not dataset.download:
            if RESULTS.resolve().is_relative_to(dataset.path.resolve()):
                problem = "results would be written among its files. Run in another folder."
                raise configuration.fail(f"datasets.{name}", ".path", problem)
            paths.append(dataset.path)
    return paths


def _assign_styles(lists: list[list[str]]) -> dict[str, int]:
    """Give a method one style throughout a run: the first that none of its rivals has."""
    styles: dict[str, int] = {}
    for method in dict.fromkeys(chain(*lists)):
        taken = {styles.get(rival) for methods in lists if method in methods for rival in methods}
        styles[method] = next(style for style in count() if style not in taken)
    return styles


def _plan_study(plan: Plan, name: str, study: StudySettings) -> None:
    conditions = conditions_by_fit(study)
    n_fits = len(study.datasets) * len(conditions) * len(study.methods)
    n_fits *= count_splits(study) or 1
    if n_fits > MAX_FITS:
        problem = f"{n_fits:,} fits; the limit for a study is {MAX_FITS:,}."
        raise plan.configuration.fail(f"studies.{name}", "", problem)
    trials = [plan_trial(plan, name, study, d, *c) for d in study.datasets for c in conditions]
    splits = {"splits": list(dict.fromkeys(trial.splits.outputs[0] for trial in trials))}
    checked = []
    if len(splits["splits"]) > 1:
        check = add_stored_job(
            plan, "check_splits", name, settings=None, arguments=splits, reads=splits
        )
        checked = check.outputs

    def plan_method(trial: Trial, method: str) -> MethodFits:
        if file := plan.configuration.settings.methods[method].predictions:
            return plan_import(plan, name, study, trial, method, file)
        return plan_fits(plan, name, study, trial, method, checked)

    # Sorted, so that the order of `methods` does not reach scores.csv.
    fits = [plan_method(trial, method) for trial in trials for method in sorted(study.methods)]
    plan_reports(plan, name, study, fits)
