"""The stored predictions on one dataset under one condition, as the test needs them."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import pandas as pd

from samefold.evaluation.influence import Evidence, buckets_of, evidence_of
from samefold.evaluation.predictions import MissingOutput, Predictions
from samefold.metrics.metric import Metric
from samefold.report.results import StudyResults
from samefold.report.statistics.design import Design, Kind, make_design
from samefold.report.statistics.majority import majority_guess


class Tested:
    def __init__(self, results: StudyResults, fits: pd.DataFrame) -> None:
        """`fits` has the rows of scores.csv for the dataset and condition."""
        self.results = results
        self.dataset, self.condition = fits["dataset"].iloc[0], fits["condition"].iloc[0]
        self.population = results.population(self.dataset)
        self.n_train, self.n_test = float(fits["n_train"].mean()), float(fits["n_test"].mean())
        self.pooled = self.population.pooled
        failed = set(fits["method"][fits["status"] != "ok"])
        self._finished = [method for method in results.methods if method not in failed]
        self._evidence = cache(self._find_evidence)

    @cached_property
    def tests(self) -> Predictions:
        """The first finished method's predictions. All methods share their rows and labels."""
        outputs = self.results.outputs(self.dataset, self._finished[0], self.condition)
        return Predictions(outputs.repeat, outputs.fold, outputs.row, outputs.truth, outputs.truth)

    @cached_property
    def kind(self) -> Kind:
        split_kind = self.population.split_kind
        by_chance: Kind = "pooled" if self.pooled else "random"
        if split_kind in ("blocked", "forward"):
            return "ordered"
        if split_kind in ("kfold", "holdout", "per_class", "leave_one_out") or (
            self.pooled and self.n_test == 1
        ):
            return by_chance
        # The user's own folds, or a splitter's, show their kind only by their rows.
        if len(np.unique(self.tests.row)) == self.n_test:
            return "fixed"
        contiguous = all(np.ptp(s.row) < len(s.row) for s in self.tests.by_split())
        return "ordered" if contiguous and np.bincount(self.tests.row).max() == 1 else by_chance

    def evidence(self, metric: Metric, method: str) -> Evidence:
        """Its values are NaN if a fit failed, or did not give what the metric needs."""
        return self._evidence(metric, method)

    def evidence_of_majority(self, metric: Metric) -> Evidence:
        counts = self.results.study.datasets[self.dataset].class_counts
        guess = majority_guess(self.tests, list(counts.values()), self.population.split_kind)
        return evidence_of(metric, guess, self.population)

    def _find_evidence(self, metric: Metric, method: str) -> Evidence:
        missing = Evidence(np.full(1, np.nan), np.empty(0))
        if method not in self._finished:
            return missing
        if not can_compute(metric):
            return self.results.stored_evidence(self.dataset, method, self.condition, metric.name)
        try:
            return evidence_of(metric, self._outputs(method), self.population)
        except MissingOutput:
            return missing

    def _outputs(self, method: str) -> Predictions:
        return self.results.outputs(self.dataset, method, self.condition)


def can_compute(metric: Metric) -> bool:
    return bool(metric.of_counts or metric.of_rows)


def joint_design(conditions: Sequence[Tested], *, in_buckets: bool) -> Design:
    """A mean over conditions is taken split by split, so their splits share their numbers."""
    first = conditions[0]
    groups: np.ndarray | None = first.population.groups
    data = first.results.study.datasets[first.dataset]
    rows = np.concatenate([tested.tests.row for tested in conditions])
    if in_buckets:
        groups = buckets_of(first.population.groups)
    elif first.kind == "ordered" and not data.n_groups:
        groups, rows = None, first.results.places_in_time(first.dataset)[rows]
    elif not (data.n_groups or data.n_copies):
        groups = None
    split = np.concatenate([tested.tests.split_numbers() for tested in conditions])
    return make_design(
        first.kind,
        np.zeros_like(split) if first.pooled else split,
        rows,
        n_train=float(np.mean([tested.n_train for tested in conditions])),
        n_test=float(np.mean([tested.n_test for tested in conditions])),
        groups=groups,
    )


def joint_evidence(conditions: Sequence[Evidence]) -> Evidence:
    values, influences = zip(*conditions, strict=True)
    return Evidence(np.mean(values, axis=0), np.concatenate(influences) / len(conditions))
