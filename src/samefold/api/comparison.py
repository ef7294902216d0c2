"""`samefold.compare`: a study on data and estimators that are already in Python."""

import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samefold.api.data import GIVEN_ROW, make_dataset
from samefold.api.isolation import freeze, users_modules
from samefold.api.methods import (
    Method,
    Objects,
    RowsOfFrame,
    make_method,
    name_methods,
    takes_frames,
)
from samefold.api.results import Results
from samefold.api.running import Task, like_a_job, run_tasks
from samefold.api.splitters import follows_time, splits_from
from samefold.datasets.dataset import Dataset
from samefold.datasets.extraction import extract
from samefold.datasets.ordering import NONE, ROWS
from samefold.datasets.readers.numbers import cell_text
from samefold.datasets.readers.table import find_column
from samefold.errors import InputError, suggest
from samefold.evaluation.choices import (
    choose_metric,
    choose_split,
    looks_like_documents,
    suitable_methods,
)
from samefold.evaluation.dividing import divide
from samefold.evaluation.division import Division
from samefold.evaluation.fitting import Fitter, load_fitter
from samefold.evaluation.given_folds import with_file_read
from samefold.evaluation.noise import with_noise
from samefold.evaluation.own_metrics import load_own_metrics, metric_function_problem
from samefold.evaluation.recipe import Part, as_plain
from samefold.evaluation.records import Record, empty_record
from samefold.evaluation.refitting import ALL_ROWS, refit_and_save, rows_to_refit
from samefold.evaluation.saved_model import describe_model
from samefold.evaluation.scoring import DataSummary, Series, score_study
from samefold.settings.base import Code
from samefold.settings.conditions import Condition, Seeds, conditions_by_fit, conditions_of
from samefold.settings.data import DatasetSettings
from samefold.settings.description import Splitter, describe_study, positive_code
from samefold.settings.fits import fit_settings
from samefold.settings.loading import load_configuration
from samefold.settings.methods import MethodSettings
from samefold.settings.parsing import validate
from samefold.settings.reading import Column
from samefold.settings.studies import Noise, StudySettings

PLACE = Path("compare")  # stands for the settings file in messages
SEED_NAME = "data"  # as in the study files that the command `compare` writes
DATASET_KEYS = {
    *("drop", "categorical", "missing", "image_shape", "resize", "views"),
    *("min_class_size", "max_rows", "positive", "duplicates", "order", "groups", "features"),
}
WORKFLOW_KEYS = {"datasets", "methods", "overrides", "full", "memory_gb", "splits_per_job"}
VIEW_SUBSETS = "view_subsets"  # the study's `views`, as that keyword gives the dataset's widths
STUDY_KEYS = {*StudySettings.model_fields, VIEW_SUBSETS} - WORKFLOW_KEYS - DATASET_KEYS


def compare(
    X: Any,
    y: Any,
    methods: Any = None,
    *,
    grids: Mapping[str, Mapping[str, Any]] | None = None,
    split: Any = None,
    groups: Any = None,
    order: Any = None,
    test: Any = None,
    metric: Any = None,
    positive: Any = None,
    reference: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    name: str = "data",
    progress: bool = True,
    **settings: Any,
) -> Results:
    """Compare classifiers on the same folds. Nothing is written until `Results.save`.

    X, y: arrays, a sparse matrix or pandas objects. Text columns are categories.
    methods: a dictionary or list of estimators and built-in ids; by default, those that suit X.
        A method may also be a dictionary of its settings, such as `estimator` and `steps`.
    grids: for each method's name, the values of its parameters to try on inner folds.
    split: as in a study file, or a number of folds, or a scikit-learn splitter.
    groups: a value for each row, or a column's name. A group stays on one side of every split.
    order: each row's time, a column's name, "rows" for the rows' own order, or "none".
    test: (X_test, y_test), to take the place of `split`.
    metric: the name of the metric that tunes and ranks, or its declaration. By default it is
        accuracy, or balanced accuracy if one class holds 80% of the rows.
    positive: the class for two-class metrics; the rarer one by default.
    reference: the method with which the others are compared; the best by default.
    jobs: the number of processes. By default all cores are used, where that saves time.
    settings: further keys of a study, such as `metrics`, `noise`, `scale` and `timeout`.
    """
    settings = {key: value for key, value in settings.items() if value is not None}
    for key in settings.keys() - STUDY_KEYS - DATASET_KEYS:
        known = [*STUDY_KEYS, *DATASET_KEYS, *compare.__annotations__]
        raise InputError(f"compare has no keyword '{key}'. {suggest(key, known)}")
    if jobs is not None and (not isinstance(jobs, Integral) or jobs == 0):
        raise InputError(f"`jobs` must be a number of processes, or -1 for all, not {jobs!r}.")
    if not isinstance(seed, Integral):
        raise InputError(f"`seed` must be a whole number, not {seed!r}.")
    if not isinstance(grids, Mapping | None):
        raise InputError("`grids` must be a dictionary with a grid for each method's name.")

    name, objects = str(name), Objects()
    split = int(split) if isinstance(split, Integral) else split
    if order is None and follows_time(split):
        order = "rows"
    if callable(settings.get("features")):
        settings["features"] = objects.name(settings["features"]).model_dump()
    if positive is not None:
        settings["positive"] = cell_text(positive)
    if isinstance(groups, str):
        settings["groups"], groups = groups, None
    if isinstance(order, str):
        settings["order"], order = order, None
    data_settings, study_keys = _divide_settings(settings)
    split_column = split.get("column") if isinstance(split, dict) else None
    dataset = make_dataset(X, y, groups, order, test, data_settings, split_column)
    positive_code(dataset.class_counts, data_settings.positive)
    if looks_like_documents(dataset) and not data_settings.features:
        data_settings = data_settings.model_copy(update={"scale": "tfidf"})

    if methods is None:
        methods = suitable_methods(dataset, _features_name(data_settings))
    named = name_methods(methods)
    _require_methods("grids", list(grids or {}), named)
    made = {
        key: make_method(key, method, (grids or {}).get(key), _built_in_methods(), objects)
        for key, method in named.items()
    }
    is_splitter = not (split is None or isinstance(split, int | str | dict))
    if not is_splitter:
        study_keys["split"] = _split_setting(split, dataset)
    if test is not None and study_keys.get("split", {}).get("kind") != "fixed":
        raise InputError("Give `split` or `test`, not both, unless the split is `fixed`.")
    study_keys |= {"datasets": [name], "methods": list(named), "reference": reference}
    comparison = Comparison(
        name=name,
        dataset=dataset,
        frame=_whole_frame(X, test, data_settings, split_column),
        data_settings=data_settings,
        study=_make_study(study_keys, metric or choose_metric(dataset), objects),
        splitter=split if is_splitter else None,
        methods=made,
        objects=objects,
        seeds=Seeds(int(seed), SEED_NAME),
    )
    results = comparison.run(jobs, progress)
    _warn_of_failures(results)
    return results


@dataclass(frozen=True)
class Comparison:
    name: str
    dataset: Dataset
    frame: pd.DataFrame | None  # the rows as they were given, if in a data frame
    data_settings: DatasetSettings
    study: StudySettings
    splitter: Any  # takes the place of the study's split
    methods: dict[str, Method]
    objects: Objects
    seeds: Seeds
    versions: dict[Noise, Dataset] = field(default_factory=dict)  # as `features` may be slow

    def run(self, jobs: int | None, progress: bool) -> Results:
        with like_a_job():
            tasks = self._tasks()
        # Split by split, so that the progress bar moves evenly.
        queue = [
            task for on_one_split in zip(*tasks.values(), strict=True) for task in on_one_split
        ]
        finished = run_tasks(queue, jobs, progress)
        fits = {series: finished[i :: len(tasks)] for i, series in enumerate(tasks)}
        records = {
            Series(self.name, condition.name, method): [
                record.on_test_data(version)
                for record in fits[Series(self.name, fitted.name, method)]
            ]
            for fitted, served in conditions_by_fit(self.study)
            for version, condition in enumerate(served)
            for method in self.methods
        }

        description = describe_study(
            self.name,
            self.study,
            seed=self.seeds.seed,
            datasets={self.name: self.data_settings},
            methods={name: method.settings for name, method in self.methods.items()},
        )
        if self.splitter is not None:
            text = as_plain(self.splitter) if hasattr(self.splitter, "split") else "a given list"
            split = Splitter(kind="splitter", text=text)
            settings = description.settings.model_copy(update={"split": split})
            description = description.model_copy(update={"settings": settings})
        summary = self._with_features(
            conditions_by_fit(self.study)[0][0].noise.of_features("train")
        ).summary()
        data = {self.name: DataSummary(summary, next(iter(self._divisions.values())))}
        return Results(
            score_study(description, self.study, data, records, self.objects.find),
            own_metrics=load_own_metrics(self.study, self.objects.find),
            own_figures={code.path: self.objects.find(code) for code in self.study.figures},
            refit=self.refit if self.study.save_model else None,
        )

    def refit(self, results: Results, method: str, file: Path) -> Record:
        """Fit a method once more, and save it."""
        if self._takes_frame(method):
            message = "a pipeline that picks columns of a data frame cannot be saved here"
            return empty_record(ALL_ROWS, status="failed", message=message)
        features = self.data_settings.features
        if isinstance(features, Code) and not _is_importable(features, self.objects):
            message = "`features` must be a function at the top level of a module or notebook"
            return empty_record(ALL_ROWS, status="failed", message=message)
        condition, path = conditions_by_fit(self.study)[0][0], _features_name(self.data_settings)
        description = describe_model(results.study, self.name, method, self.dataset, path)
        with like_a_job():
            dataset = self._under(condition, condition.noise.of_features("train"))
            fitter = self._fitter(method, condition, dataset, [])
            rows = rows_to_refit(results.study, self._divisions[condition.train_size].splits[0])
            return refit_and_save(lambda: fitter, rows, description, file)

    def _tasks(self) -> dict[Series, list[Task]]:
        tasks, modules = {}, users_modules()
        for condition, served in conditions_by_fit(self.study):
            trained = condition.noise.of_features("train")
            noises = [one.noise.of_features("test") for one in served]
            dataset = self._under(condition, trained)
            tested = [] if noises == [trained] else [self._under(condition, n) for n in noises]
            splits = self._divisions[condition.train_size].splits
            for method in self.methods:
                fitter = self._fitter(method, condition, dataset, tested)
                no_rows = fitter.dataset.take(np.arange(0))
                frozen = freeze(replace(fitter, dataset=no_rows, tested=[]), method, modules)
                series = Series(self.name, condition.name, method)
                timeout = self.methods[method].settings.timeout or self.study.timeout
                tasks[series] = [
                    Task(frozen, fitter.dataset, fitter.tested, split, timeout) for split in splits
                ]
        return tasks

    def _under(self, condition: Condition, noise: Noise) -> Dataset:
        return self._divisions[condition.train_size].applied_to(self._with_features(noise))

    def _with_features(self, noise: Noise) -> Dataset:
        if noise not in self.versions:
            dataset = with_noise(self.dataset, noise, self.seeds.noise(noise))
            if features := self.data_settings.features:
                dataset = extract(
                    dataset, self.objects.find(features) if isinstance(features, Code) else features
                )
            self.versions[noise] = dataset
        return self.versions[noise]

    @cached_property
    def _divisions(self) -> dict[float | None, Division]:
        """One for each training size."""
        seed, duplicates = self.seeds.split, self.study.duplicates or self.data_settings.duplicates
        splits = {c.train_size: c.split(self.study) for c in conditions_of(self.study)}
        own = None if self.splitter is None else partial(splits_from, self.splitter, seed=seed)
        return {
            size: divide(
                self.name, self.dataset, own or with_file_read(split, self.name), seed, duplicates
            )
            for size, split in splits.items()
        }

    def _fitter(
        self, name: str, condition: Condition, dataset: Dataset, tested: list[Dataset]
    ) -> Fitter:
        settings = fit_settings(
            self.study,
            self.data_settings,
            self.methods[name].settings,
            method_name=name,
            condition=condition,
            seeds=self.seeds,
            may_take_criterion=True,
        )
        fitter = load_fitter(settings, dataset, self.objects.find, tested)
        fitter = replace(fitter, recipe=replace(fitter.recipe, grid=self.methods[name].grid))
        if not self._takes_frame(name):
            return fitter
        if tested or condition.noise.kind not in ("none", "label") or self.data_settings.features:
            raise InputError(
                f"`noise` and `features` cannot reach '{name}', which picks columns of the frame."
            )
        numbers = dataset.extras[GIVEN_ROW][:, None].astype(float)
        return replace(
            fitter,
            recipe=replace(
                fitter.recipe,
                scale="own",
                steps=[Part(RowsOfFrame(self.frame)), *fitter.recipe.steps],
            ),
            dataset=Dataset(numbers, dataset.y, groups=dataset.groups, order=dataset.order),
        )

    def _takes_frame(self, name: str) -> bool:
        estimator = self.objects.find(self.methods[name].settings.estimator)
        return self.frame is not None and takes_frames(estimator)


@cache
def _built_in_methods() -> dict[str, MethodSettings]:
    return load_configuration().settings.methods


def _divide_settings(settings: dict[str, Any]) -> tuple[DatasetSettings, dict[str, Any]]:
    """Return the dataset's settings and the study's keys. `keep` may hold columns or functions."""
    for_data = {key: as_plain(settings[key]) for key in settings.keys() & DATASET_KEYS}
    for_study = {key: settings[key] for key in settings.keys() & STUDY_KEYS}
    if VIEW_SUBSETS in for_study:
        for_study["views"] = for_study.pop(VIEW_SUBSETS)
    kept = _as_list(for_study.get("keep", []))
    for_data["keep"] = [item for item in kept if not callable(item)]
    for_study["keep"] = [item for item in kept if callable(item)]
    return validate(DatasetSettings, for_data | {"path": SEED_NAME}, PLACE), for_study


def _features_name(settings: DatasetSettings) -> str | None:
    return settings.features.path if isinstance(settings.features, Code) else settings.features


def _is_importable(code: Code, objects: Objects) -> bool:
    """Tell whether a saved model could find the object again by its dotted path."""
    module = sys.modules.get(code.path.rpartition(".")[0])
    return getattr(module, code.name, None) is objects.find(code)


def _split_setting(split: int | str | dict[str, Any] | None, dataset: Dataset) -> dict[str, Any]:
    if isinstance(split, str):
        return {"kind": split}
    if isinstance(split, int) and dataset.order is not None:
        return {"kind": "blocked", "folds": split}
    if split is not None:
        return {"folds": split} if isinstance(split, int) else as_plain(split)
    return choose_split(dataset, folds=None, repeats=None)[0]


def _make_study(keys: dict[str, Any], metric: Any, objects: Objects) -> StudySettings:
    def with_code(entry: Any) -> Any:
        if isinstance(entry, dict) and callable(entry.get("function")):
            return entry | {"function": objects.name(entry["function"])}
        return objects.name(entry) if callable(entry) else entry

    for key in ("metrics", "keep", "figures"):
        keys[key] = [with_code(entry) for entry in _as_list(keys.get(key, []))]
    is_declared_here = callable(metric) or isinstance(metric, dict)
    if is_declared_here:
        keys["metrics"].append(with_code(metric))
    else:
        keys["metric"] = metric
    study = validate(StudySettings, keys, PLACE)
    if is_declared_here:
        study = study.model_copy(update={"metric": study.metrics[-1].name})

    problems = [metric_function_problem(entry, objects.find) for entry in study.metrics]
    for problem in filter(None, [study.metric_problem(), *problems]):
        raise InputError(f"{PLACE}: {problem}")
    for key, chosen in (("reference", study.reference), ("save_model", study.save_model)):
        _require_methods(key, [chosen] if isinstance(chosen, str) else [], study.methods)
    for claim in study.claims:
        _require_methods("claims", claim.named_methods(), study.methods)
        if unknown := sorted(set(claim.datasets) - set(study.datasets)):
            raise InputError(
                f"`claims` names '{unknown[0]}', and the data are '{study.datasets[0]}'."
            )
    return study


def _require_methods(key: str, names: list[str], methods: Any) -> None:
    for name in names:
        if name not in methods:
            raise InputError(
                f"`{key}` names '{name}', which is no method. {suggest(name, methods)}"
            )


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _whole_frame(
    X: Any, test: Any, settings: DatasetSettings, split_column: Column | None
) -> pd.DataFrame | None:
    """Return the training and test rows, without the columns that are no features."""
    if not isinstance(X, pd.DataFrame):
        return None
    if test is not None:
        X = pd.concat([X, pd.DataFrame(test[0], columns=X.columns)])
    order = None if settings.order in (ROWS, NONE) else settings.order
    named = [*settings.drop, settings.groups, order, split_column]
    names = list(map(str, X.columns))
    unused = [find_column(column, names, "drop") for column in named if column is not None]
    return X.loc[:, ~np.isin(names, unused)]


def _warn_of_failures(results: Results) -> None:
    for method in results.methods:
        failed = [failure for failure in results.study.failures if failure.method == method]
        if failed:
            message = f"{len(failed)} fits of '{method}' failed: {failed[0].message}"
            warnings.warn(message, stacklevel=3)
