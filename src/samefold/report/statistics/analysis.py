"""Estimates of a method's score, or of its gain over another, from a study's results."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import isfinite
from typing import NamedTuple

import numpy as np

from samefold.evaluation.scoring import Series
from samefold.metrics.built_in import ALWAYS_SCORED
from samefold.metrics.metric import Metric
from samefold.report.results import StudyResults
from samefold.report.statistics.bootstrap import influences, paired_bootstrap, suits_bootstrap
from samefold.report.statistics.estimates import Estimate, average, corrected_t

CORRECTED_T, BOOTSTRAP, NO_TEST = "corrected t", "bootstrap", "none"


class Scope(NamedTuple):
    """The datasets and conditions over which scores are averaged."""

    datasets: tuple[str, ...]
    conditions: tuple[str, ...]

    def by_dataset(self) -> list["Scope"]:
        return [Scope((dataset,), self.conditions) for dataset in self.datasets]

    def cells(self) -> list["Scope"]:
        return [Scope((d,), (c,)) for d in self.datasets for c in self.conditions]


class Analysis:
    def __init__(self, results: StudyResults) -> None:
        self.results = results
        self.metrics = _ranking_metric_first(results)
        self.metric = next(iter(self.metrics.values()))
        self.whole = Scope(tuple(results.datasets), tuple(results.conditions))
        scores = results.scores.sort_values(["repeat", "fold"], kind="stable")
        self._fits = scores.groupby(list(Series._fields)).indices
        self.n_splits = len(next(iter(self._fits.values())))
        self._columns = {n: scores[n].to_numpy(float) for n in (*self.metrics, "n_train", "n_test")}
        self._columns = {n: np.where(np.isfinite(v), v, np.nan) for n, v in self._columns.items()}
        self._columns["status"] = (scores["status"] != "ok").to_numpy(float)
        self._per_split = cache(self._read_per_split)
        self._sizes = cache(self._read_sizes)
        self._influences = cache(self._read_influences)

    def per_split(self, metric: Metric, scope: Scope, method: str) -> np.ndarray:
        """Return means over the scope, with NaN for a split where any fit gave no score."""
        return self._per_split(metric.name, scope, method)

    def per_fit(self, metric: Metric, scope: Scope, methods: Sequence[str]) -> np.ndarray:
        fits = [self._fits[key] for key in product(*scope, methods)]
        return self._columns[metric.name][np.concatenate(fits)]

    def mean(self, metric: Metric, scope: Scope, method: str) -> float:
        return float(self.per_split(metric, scope, method).mean())

    def deviation(self, metric: Metric, scope: Scope, method: str) -> float:
        values = self.per_split(metric, scope, method)
        return float(values.std(ddof=1)) if len(values) > 1 else np.nan

    def failures(self, scope: Scope, method: str) -> tuple[int, int]:
        """Count the fits that failed or timed out, and all fits."""
        total = self.n_splits * len(scope.cells())
        return round(self._per_split("status", scope, method).mean() * total), total

    def test_name(self, metric: Metric, scope: Scope) -> str:
        """Name the test that suits one dataset."""
        if metric.name in ALWAYS_SCORED and suits_bootstrap(self.n_splits, *self._sizes(scope)):
            return BOOTSTRAP
        return CORRECTED_T if self.n_splits > 1 else NO_TEST

    def estimate(self, metric: Metric, scope: Scope, method: str, rival: str = "") -> Estimate:
        """Estimate a method's score, less the rival's if one is named. Both must be complete."""
        return average([self._within(metric, part, method, rival) for part in scope.by_dataset()])

    def _within(self, metric: Metric, scope: Scope, method: str, rival: str) -> Estimate:
        values = self.per_split(metric, scope, method)
        if rival:
            values = values - self.per_split(metric, scope, rival)
        n_train, n_test = self._sizes(scope)
        if self.test_name(metric, scope) != BOOTSTRAP:
            row_worth = 1 / n_test if isfinite(metric.bounds[1]) else 0
            return corrected_t(values, n_test / n_train, row_worth)
        influence = self._influences(scope, method)[metric.name]
        if rival:
            influence = influence - self._influences(scope, rival)[metric.name]
        return paired_bootstrap(values, influence, n_train / n_test, 1 / n_test)

    def _read_per_split(self, column: str, scope: Scope, method: str) -> np.ndarray:
        fits = [self._fits[d, c, method] for d in scope.datasets for c in scope.conditions]
        return self._columns[column][np.array(fits)].mean(axis=0)

    def _read_sizes(self, scope: Scope) -> Sequence[float]:
        method = self.results.methods[0]
        return [float(self._per_split(n, scope, method).mean()) for n in ("n_train", "n_test")]

    def _read_influences(self, scope: Scope, method: str) -> dict[str, np.ndarray]:
        """Find each tested row's influence on the mean scores. A group's rows count as one."""
        dataset = scope.datasets[0]
        rows = []
        parts: list[dict[str, np.ndarray]] = []
        for condition in scope.conditions:
            repeat, fold, row, truth, predicted = (
                self.results.predictions(dataset, method, condition).to_numpy().T
            )
            starts = np.flatnonzero((np.diff(repeat) != 0) | (np.diff(fold) != 0)) + 1
            parts += map(influences, np.split(truth, starts), np.split(predicted, starts))
            rows.append(row)
        units = self.results.groups(dataset)[np.concatenate(rows)]
        tested = np.bincount(units) > 0
        return {
            name: np.bincount(units, np.concatenate([p[name] for p in parts]))[tested] / len(parts)
            for name in ALWAYS_SCORED
        }


def _ranking_metric_first(results: StudyResults) -> dict[str, Metric]:
    """Put the study's metric first; accuracy stays there if that has no values or no direction."""
    study = results.study
    metrics = [results.metric(name) for name in study.metrics]
    metrics.sort(key=lambda metric: not (metric.name == study.settings.metric and metric.better))
    return {metric.name: metric for metric in metrics}
