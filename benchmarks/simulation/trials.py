"""Trials: draw data, fit every method on every split, and test all pairs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from samefold.report.statistics.design import Design, Kind, make_design
from samefold.report.statistics.variance import Spread, errors_of, spread_of_pairs, widened
from simulation.learners import LEARNERS, TEST, TRAIN, accuracy_and_auc
from simulation.problems import SCHEMES, Problem

METRICS = ("accuracy", "AUC")
KINDS: dict[str, Kind] = {
    "fixed": "fixed",
    "blocked": "ordered",
    "forward": "ordered",
    "leave_one_out": "pooled",
}


class Outcome(NamedTuple):
    """Arrays by trial and metric, then by method or by pair of methods."""

    design: Design
    means: np.ndarray
    spread: Spread
    truth: np.ndarray  # of each test

    def p_values(self, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By Samefold's test and by the split-only test, with each method's true mean set to a gap.

        Learners differ, and this makes them equal in the mean over all trials.
        """
        means = self.means - self.means.mean(axis=0) + gaps
        sizes = np.abs(means[..., None] - means[..., None, :])
        errors = (self._errors(), split_only(self.spread, self.design))
        ours, peer = (2 * stdtr(freedom, -sizes / error) for error, freedom in errors)
        return ours, peer

    def _errors(self) -> tuple[np.ndarray, np.ndarray]:
        found = []
        for metric, design in enumerate(
            [self.design, self.design.weighing_classes_alike(self.truth)]
        ):
            errors = errors_of(Spread(*(sums[:, metric] for sums in self.spread)), design)
            # Accuracy stands in for balanced accuracy as the level that may fall below chance.
            found.append(widened(errors, self.means[:, metric], 0.5, design))
        error, freedom, _ = np.stack(found, axis=2)
        return error, freedom


def split_only(spread: Spread, design: Design) -> tuple[np.ndarray, np.ndarray]:
    """The peer, which Samefold 0.1 used: Nadeau and Bengio's corrected t-test.

    With one split or small training sets, it took a bootstrap of test rows.
    """
    n_splits, ratio = design.n_splits, design.n_train / design.n_test
    rows, splits = spread.units, spread.splits
    if design.kind == "pooled":  # the corrected t-test on one value per unit
        return np.sqrt(rows * (1 + design.n_units / ratio) + 1e-18), np.array(design.n_units - 1)
    if n_splits > 1 and ratio >= 0.9:
        splits = np.where(splits > 0, splits, design.n_test**-2)
        return np.sqrt(splits * (1 / n_splits + 1 / ratio)), np.array(n_splits - 1)
    rows = np.where(rows > 0, rows, design.n_test**-2)
    if n_splits == 1:
        return np.sqrt(rows * (1 + 1 / ratio)), np.array(design.n_units - 1)
    splits = splits * (1 / n_splits + ratio)
    freedom = (rows + splits) ** 2 / (rows**2 / (design.n_units - 1) + splits**2 / (n_splits - 1))
    return np.sqrt(rows + splits), freedom


@dataclass
class Layout:
    """One scheme's splits of a problem's rows."""

    roles: np.ndarray
    truth: np.ndarray
    design: Design


def lay_out(problem: Problem, name: str) -> Layout:
    scheme = SCHEMES[name]
    splits = scheme.splits(problem)
    roles = np.zeros((len(splits), problem.rows), np.int8)
    for role, (train, test) in zip(roles, splits, strict=True):
        role[train], role[test] = TRAIN, TEST
    split, row = np.nonzero(roles == TEST)
    n_train = np.sum(roles == TRAIN) / len(splits)
    groups = problem.groups() if scheme.dependence == "groups" else None
    kind, n_test = KINDS.get(scheme.kind, "random"), len(row) / len(splits)
    design = make_design(kind, split, row, n_train=n_train, n_test=n_test, groups=groups)
    return Layout(roles, problem.labels()[row], design)


def simulate(
    problem: Problem, schemes: list[str], strengths: list[float], trials: range
) -> dict[str, Outcome]:
    """Each learner makes one method for each strength. A trial's number is its seed."""
    layouts = {name: lay_out(problem, name) for name in schemes}
    found: dict[str, list[np.ndarray]] = {name: [] for name in schemes}
    means: dict[str, list[np.ndarray]] = {name: [] for name in schemes}
    for trial in trials:
        rng = np.random.default_rng([1, trial])
        for name, scores in _fit(problem, layouts, strengths, rng).items():
            design = layouts[name].design
            starts = np.append(0, design.sizes.cumsum())
            values, influence = accuracy_and_auc(scores, layouts[name].truth, starts)
            spreads = [
                spread_of_pairs(*pair, design) for pair in zip(values, influence, strict=True)
            ]
            means[name].append(values.mean(axis=2))
            found[name].append(np.array(spreads, np.float32))
    return {
        name: Outcome(
            layout.design,
            np.array(means[name]),
            Spread(*np.moveaxis(found[name], 2, 0)),
            layout.truth,
        )
        for name, layout in layouts.items()
    }


def _fit(
    problem: Problem, layouts: dict[str, Layout], strengths: list[float], rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Scores by method and test. Schemes for the same kind of data share one draw of it."""
    learners = [learner for learner in LEARNERS.values() for _ in strengths]
    all_strengths, y = np.tile(strengths, len(LEARNERS)), problem.labels()
    shared: dict[tuple, list[str]] = {}
    for name in layouts:
        scheme = SCHEMES[name]
        same_seeds = scheme.kind == "fixed" and scheme.repeats == 1
        shared.setdefault((scheme.dependence, same_seeds), []).append(name)
    scores = {}
    for (dependence, same_seeds), names in shared.items():
        roles = np.vstack([layouts[name].roles for name in names])
        X = problem.draw(rng, all_strengths, dependence)
        # A given split is judged for its training rows and, if it is run once, for its seeds.
        if dependence == "fixed":
            given = problem.draw(np.random.default_rng(0), all_strengths, dependence)
            X[:, roles[0] == TRAIN] = given[:, roles[0] == TRAIN]
        seeds = np.arange(len(X)) if same_seeds else rng.integers(2**31, size=len(X))
        fitted = np.array([learners[m](X[m], y, roles, seeds[m]) for m in range(len(X))])
        stops = np.cumsum([len(layouts[name].truth) for name in names])
        parts = np.split(fitted, stops[:-1], axis=1)
        scores |= {name: part.copy() for name, part in zip(names, parts, strict=True)}
    return scores
