"""Estimates of a method's score, or of its gain over another, from a study's results."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from samefold.evaluation.influence import Evidence, needs_buckets
from samefold.evaluation.scoring import Series
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Metric
from samefold.report.results import StudyResults
from samefold.report.statistics.design import Design
from samefold.report.statistics.estimates import Estimate, average
from samefold.report.statistics.majority import hurdle
from samefold.report.statistics.tested import Tested, can_compute, joint_design, joint_evidence
from samefold.report.statistics.variance import (
    Errors,
    errors_of,
    errors_without_rows,
    spread_of_pairs,
    widened,
)

ROWS_AND_SPLITS, ROWS, SPLITS, NO_TEST = "rows and splits", "rows", "splits", "none"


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
        self.n_splits = max(map(self.count_splits, results.datasets))
        self._columns = {name: scores[name].to_numpy(float) for name in self.metrics}
        self._columns = {n: np.where(np.isfinite(v), v, np.nan) for n, v in self._columns.items()}
        self._failed = (scores["status"] != "ok").to_numpy()
        cells = scores.groupby(["dataset", "condition"])
        self._tested = {key: Tested(results, fits) for key, fits in cells}
        self.pooled = all(tested.pooled for tested in self._tested.values())
        self._per_split = cache(self._read_per_split)
        self._mean = cache(self._find_mean)
        self._gain_over_majority = cache(self._find_gain_over_majority)
        self._designs = cache(self._make_design)
        self._errors = cache(self._find_errors)
        self._majority = cache(self._find_majority)

    def count_splits(self, dataset: str) -> int:
        """Datasets can differ in it; `n_splits` is the largest."""
        return len(self._fits[dataset, self.results.conditions[0], self.results.methods[0]])

    def per_split(self, metric: Metric, scope: Scope, method: str) -> np.ndarray:
        """Return one dataset's means over conditions, with NaN where any fit gave no score.

        Splits that are pooled give one value in all.
        """
        return self._per_split(self.metrics[metric.name], scope, method)

    def per_fit(self, metric: Metric, scope: Scope, methods: Sequence[str]) -> np.ndarray:
        return self._columns[metric.name][self._positions(scope, methods)]

    def mean(self, metric: Metric, scope: Scope, method: str) -> float:
        return self._mean(metric.name, scope, method)

    def deviation(self, metric: Metric, scope: Scope, method: str) -> float:
        """Return the standard deviation over one dataset's splits."""
        values = self.per_split(metric, scope, method)
        return float(values.std(ddof=1)) if len(values) > 1 else nan

    def failures(self, scope: Scope, method: str) -> tuple[int, int]:
        """Count the fits that failed or timed out, and all fits."""
        failed = self._failed[self._positions(scope, [method])]
        return int(failed.sum()), len(failed)

    def doubted(self, scope: Scope) -> list[str]:
        """List the datasets on which a leak may inflate the scores."""
        leaking = {doubt.dataset for doubt in self.results.study.doubts if doubt.is_leak}
        return [dataset for dataset in scope.datasets if dataset in leaking]

    def test_name(self, metric: Metric, scope: Scope) -> str:
        """Say from what one dataset's test takes its variance."""
        tested = self._conditions(scope)[0]
        one_split = self.count_splits(tested.dataset) == 1
        if self._uses_rows(metric, scope):
            return ROWS if one_split or tested.pooled else ROWS_AND_SPLITS
        return NO_TEST if one_split or tested.kind == "fixed" else SPLITS

    def estimate(self, metric: Metric, scope: Scope, method: str, rival: str = "") -> Estimate:
        """Estimate a method's score, less the rival's if one is named. Both must be complete."""
        metric = self.metrics[metric.name]
        return average([self._within(metric, part, method, rival) for part in scope.by_dataset()])

    def change_of_gain(
        self, metric: Metric, scope: Scope, baseline: Scope, method: str, rival: str
    ) -> Estimate:
        """Estimate a difference on one dataset, less the same under the baseline's conditions."""
        metric, sides = self.metrics[metric.name], (scope, baseline)
        both = Scope(scope.datasets, scope.conditions + baseline.conditions)
        own, other = (
            self.per_split(metric, scope, m) - self.per_split(metric, baseline, m)
            for m in (method, rival)
        )
        if self._uses_rows(metric, both):
            moves = [
                self._evidence(metric, side, method).influence
                - self._evidence(metric, side, rival).influence
                for side in sides
            ]
            change = Evidence(own - other, np.concatenate([moves[0], -moves[1]]))
            errors = _errors_of_pairs([change], self._design(metric, both))
        else:
            errors = self._errors_from_splits([own - other], both)
        return _estimate(np.mean(own - other), errors, (0, -1))

    def majority(self, metric: Metric, scope: Scope) -> float:
        """Return the majority guess's mean score, or NaN if the metric is the study's own."""
        finished = [m for m in self.results.methods if not self.failures(scope, m)[0]]
        if not can_compute(metric) or not finished:
            return nan
        return float(np.mean([self._majority(metric, p).values.mean() for p in scope.by_dataset()]))

    def gain_over_majority(self, metric: Metric, scope: Scope, method: str) -> Estimate:
        """Estimate by how much a method is better than the guess, on one dataset, in `hurdle`."""
        return self._gain_over_majority(hurdle(metric), scope, method)

    def _find_mean(self, name: str, scope: Scope, method: str) -> float:
        metric = self.metrics[name]
        means = [self.per_split(metric, part, method).mean() for part in scope.by_dataset()]
        return float(sum(means) / len(means))

    def _find_gain_over_majority(self, metric: Metric, scope: Scope, method: str) -> Estimate:
        own = self._evidence(metric, scope, method)
        if np.isnan(own.values).any():
            return Estimate(nan)
        guess = self._majority(metric, scope)
        values, influence = own.values - guess.values, own.influence - guess.influence
        # The guess's score follows from the classes' sizes, so these are taken as given.
        truth = self._truth(scope)
        influence -= np.bincount(truth, influence)[truth] / np.bincount(truth)[truth]
        errors = _errors_of_pairs([Evidence(values, influence)], self._design(metric, scope))
        return _estimate(values.mean(), errors, (0, -1)).times(metric.direction)

    def _within(self, metric: Metric, scope: Scope, method: str, rival: str) -> Estimate:
        methods, errors = self._errors(metric, scope)
        mean = self.mean(metric, scope, method)
        if not rival:
            return _estimate(mean, errors, (methods.index(method), -1))
        pair = methods.index(method), methods.index(rival)
        return _estimate(mean - self.mean(metric, scope, rival), errors, pair)

    def _positions(self, scope: Scope, methods: Sequence[str]) -> np.ndarray:
        return np.concatenate([self._fits[key] for key in product(*scope, methods)])

    def _conditions(self, scope: Scope) -> list[Tested]:
        (dataset,) = scope.datasets
        return [self._tested[dataset, condition] for condition in scope.conditions]

    def _uses_rows(self, metric: Metric, scope: Scope) -> bool:
        if metric.needs == "model":
            return False
        # Random buckets of rows would hide how alike neighbours are.
        return not (needs_buckets(metric) and self._conditions(scope)[0].kind == "ordered")

    def _read_per_split(self, metric: Metric, scope: Scope, method: str) -> np.ndarray:
        conditions = self._conditions(scope)
        if conditions[0].pooled and metric.needs != "model":
            return np.mean([tested.evidence(metric, method).values for tested in conditions], 0)
        return self.per_fit(metric, scope, [method]).reshape(len(conditions), -1).mean(axis=0)

    def _design(self, metric: Metric, scope: Scope) -> Design:
        n_classes = len(self.results.classes(scope.datasets[0]))
        return self._designs(scope, needs_buckets(metric), _weighs_classes_alike(metric, n_classes))

    def _make_design(self, scope: Scope, in_buckets: bool, classes_alike: bool) -> Design:
        design = joint_design(self._conditions(scope), in_buckets=in_buckets)
        return design.weighing_classes_alike(self._truth(scope)) if classes_alike else design

    def _truth(self, scope: Scope) -> np.ndarray:
        return np.concatenate([tested.tests.truth for tested in self._conditions(scope)])

    def _find_majority(self, metric: Metric, scope: Scope) -> Evidence:
        return joint_evidence([t.evidence_of_majority(metric) for t in self._conditions(scope)])

    def _find_errors(self, metric: Metric, scope: Scope) -> tuple[list[str], Errors]:
        """Return the complete methods and their pairs' errors. The last index is for no rival."""
        methods = [m for m in self.results.methods if not isnan(self.mean(metric, scope, m))]
        if self._uses_rows(metric, scope):
            evidence = [self._evidence(metric, scope, method) for method in methods]
            design = self._design(metric, scope)
            levels, chance = self._levels(metric, scope, methods)
            errors = _errors_of_pairs(evidence, design)
            return methods, widened(errors, np.append(levels, chance), chance, design)
        values = [self.per_split(metric, scope, method) for method in methods]
        return methods, self._errors_from_splits(values, scope)

    def _levels(
        self, metric: Metric, scope: Scope, methods: list[str]
    ) -> tuple[list[float], float]:
        """Return the methods' scores in a metric that has a chance level, and that level."""
        if metric.needs == "labels":
            levels = [self.mean(BUILT_IN["balanced_accuracy"], scope, m) for m in methods]
            return levels, 1 / len(self.results.classes(scope.datasets[0]))
        return [self._evidence(BUILT_IN["roc_auc"], scope, m).values.mean() for m in methods], 0.5

    def _errors_from_splits(self, values: Sequence[np.ndarray], scope: Scope) -> Errors:
        conditions = self._conditions(scope)
        ratio = sum(t.n_test for t in conditions) / sum(t.n_train for t in conditions)
        return errors_without_rows(_above_zeros(values), conditions[0].kind, ratio)

    def _evidence(self, metric: Metric, scope: Scope, method: str) -> Evidence:
        return joint_evidence([t.evidence(metric, method) for t in self._conditions(scope)])


def _weighs_classes_alike(metric: Metric, n_classes: int) -> bool:
    by_row = ["accuracy", "log_loss", "brier"] + (["kappa", "mcc"] if n_classes > 2 else [])
    return metric.name not in by_row


def _errors_of_pairs(evidence: Sequence[Evidence], design: Design) -> Errors:
    values, influence = map(_above_zeros, zip(*evidence, strict=True))
    return errors_of(spread_of_pairs(values, influence, design), design)


def _above_zeros(rows: Sequence[np.ndarray]) -> np.ndarray:
    """A difference from the added row of zeros is a method's own score."""
    return np.vstack([*rows, np.zeros_like(rows[0])])


def _estimate(mean: float, errors: Errors, pair: tuple[int, int]) -> Estimate:
    return Estimate(float(mean), *(float(matrix[pair]) for matrix in errors))


def _ranking_metric_first(results: StudyResults) -> dict[str, Metric]:
    """Put the study's metric first; accuracy stays there if that has no values or no direction."""
    study = results.study
    metrics = [results.metric(name) for name in study.metrics]
    metrics.sort(key=lambda metric: not (metric.name == study.settings.metric and metric.better))
    return {metric.name: metric for metric in metrics}
