"""`samefold folds`: a study's splits in a file, for methods in other languages."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import savemat

from samefold.cli.single_file import require_free, writing
from samefold.cli.workflow import run_workflow
from samefold.errors import InputError, suggest
from samefold.evaluation.division import load_division
from samefold.planning.build import build_plan
from samefold.planning.fit_jobs import Trial, plan_trial
from samefold.planning.plan import Plan
from samefold.settings.conditions import conditions_of
from samefold.settings.loading import Configuration, load_configuration
from samefold.storage import load_description


def export_folds(study_file: Path, chosen: str | None, out: Path) -> None:
    if not study_file.is_file():
        raise InputError(f"There is no study file {study_file}.")
    require_free(out, (".csv", ".mat"))
    configuration = load_configuration([study_file.absolute()])
    trials = trials_to_export(build_plan(configuration), _choose_study(configuration, chosen))
    targets = [job.outputs[0] for trial in trials for job in (trial.prepared, trial.splits)]
    run_workflow(study_file, Path(), None, ["--", *dict.fromkeys(targets)])
    table = folds_table(trials)
    with writing(out) as file:
        _write(table, file)
    n_splits = len(table.drop(columns=["row", "part"]).drop_duplicates())
    print(f"{n_splits} splits, written to {out}.")
    for line in dict.fromkeys(line for trial in trials for line in _remarks(trial)):
        print(line, file=sys.stderr)


def _choose_study(configuration: Configuration, chosen: str | None) -> str:
    names = configuration.selected_studies()
    if chosen is None and len(names) > 1:
        raise InputError(f"Choose a study with --study: {', '.join(names)}.")
    name = chosen or names[0]
    if name not in names:
        raise InputError(f"There is no study '{name}'. {suggest(name, names)}")
    return name


def trials_to_export(plan: Plan, name: str) -> list[Trial]:
    """Plan one for each dataset and training size."""
    study = plan.configuration.study(name)
    by_size = {condition.train_size: condition for condition in conditions_of(study)}
    return [
        plan_trial(plan, name, study, dataset, condition, served=[])
        for dataset in study.datasets
        for condition in by_size.values()
    ]


def folds_table(trials: list[Trial]) -> pd.DataFrame:
    table = pd.concat(map(_rows_of, trials))
    return table if table["condition"].nunique() > 1 else table.drop(columns="condition")


def _rows_of(trial: Trial) -> pd.DataFrame:
    names = {"dataset": trial.dataset, "condition": trial.condition.name}
    return pd.concat(
        pd.DataFrame(names | {"repeat": s.repeat, "fold": s.fold, "row": rows + 1, "part": part})
        for s in load_division(Path(trial.splits.outputs[0])).splits
        for part, rows in (("train", s.train), ("test", s.test))
    )


def _remarks(trial: Trial) -> list[str]:
    doubts = load_division(Path(trial.splits.outputs[0]), stop=0).doubts
    summary = load_description(Path(trial.prepared.outputs[0]))["summary"]
    counting = f"`row` runs from 1 to {summary['n_samples']:,}, over the samples as read."
    lines = [counting, *summary["notes"], *(doubt.text for doubt in doubts)]
    return [f"{trial.dataset}: {line}" for line in lines]


def _write(table: pd.DataFrame, file: Path) -> None:
    if file.suffix.lower() == ".csv":
        table.to_csv(file, index=False, lineterminator="\n")
        return
    # MATLAB users expect doubles, and text as cell arrays.
    variables: dict[str, np.ndarray] = {
        str(name): column.to_numpy(float if column.dtype.kind == "i" else object)
        for name, column in table.items()
    }
    savemat(file, variables, do_compression=True, oned_as="column")
