"""Choosing a grid's setting on inner folds."""

import random
from dataclasses import replace
from math import ceil

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.evaluation.inputs import make_inputs
from samefold.evaluation.predictions import MissingOutput
from samefold.evaluation.recipe import Recipe, Setting, setting_at
from samefold.evaluation.records import error_text
from samefold.evaluation.splits import make_inner_folds
from samefold.evaluation.trial import Trial
from samefold.methods.folds import Fold, per_class
from samefold.metrics.built_in import BUILT_IN
from samefold.settings.grids import count_settings

UNTUNED = "not tuned: a class has one training row or group, so defaults were used"
DECIMALS = 12  # totals that agree this far are equal

# Racing: the share of settings that each round lets through, and the least number.
AFTER_HEAT, AFTER_FIRST_FOLD, AFTER_LATER_FOLD, LEAST_KEPT = 1 / 3, 1 / 6, 1 / 2, 3
LEAST_ROWS_FOR_HEAT, LEAST_CLASS_FOR_HEAT, LEAST_SETTINGS_FOR_HEAT = 300, 4, 12


class Unscorable(Exception):
    """The study's metric has no value for any setting."""


def tune(recipe: Recipe, data: Dataset, seed: int, split_seed: int) -> tuple[Setting, str]:
    """Return the grid's best setting on inner folds of `data`, and a remark."""
    settings = _settings_to_try(recipe, split_seed)
    if len(settings) == 1:
        return settings[0], ""
    folds = make_inner_folds(data, recipe.inner, split_seed)
    if not folds:
        return {name: one[0] for name, one in recipe.grid.items() if len(one) == 1}, UNTUNED
    try:
        return Contest(recipe, settings, data, folds, seed, split_seed).run()
    except (MissingOutput, Unscorable) as reason:
        by_accuracy = replace(recipe, metric=BUILT_IN["accuracy"])
        best, remark = Contest(by_accuracy, settings, data, folds, seed, split_seed).run()
        return best, f"tuned by accuracy, as {reason}; {remark}".removesuffix("; ")


def _settings_to_try(recipe: Recipe, seed: int) -> list[Setting]:
    """List all settings or, for a random search, distinct ones; both in the grid's order."""
    size = count_settings(recipe.grid)
    positions = random.Random(seed).sample(range(size), recipe.search.count_tried(recipe.grid))
    return [setting_at(recipe.grid, position) for position in sorted(positions)]


class Contest:
    """Finds the setting with the best mean score, and the first among equals.

    Settings go by their positions. A merit is a score with the sign that makes higher better.
    """

    def __init__(
        self,
        recipe: Recipe,
        settings: list[Setting],
        data: Dataset,
        folds: list[Fold],
        seed: int,
        split_seed: int,
    ) -> None:
        self.recipe, self.settings, self.data, self.folds = recipe, settings, data, folds
        self.seed, self.split_seed = seed, split_seed
        self.codes, self.n_classes = data.class_codes(), len(data.classes)
        self.merits = np.full((len(folds), len(settings)), np.nan)
        self.is_tried = np.zeros(self.merits.shape, bool)
        self.errors: dict[int, Exception] = {}
        self.failing_folds: set[int] = set()
        self.why_unscored = "the metric is undefined on the inner folds"
        self.shares_all_work = False

    def run(self) -> tuple[Setting, str]:
        races = self.recipe.search.kind == "racing"
        everyone = np.arange(len(self.settings))
        running = self._after_heat(everyone) if races else everyone
        for fold in range(len(self.folds) - 1):
            running = self._try(fold, running)
            if races:
                share = AFTER_LATER_FOLD if fold else AFTER_FIRST_FOLD
                n_kept = share * len(running if fold else everyone)
                running = _foremost(running, self._totals(running, fold + 1), n_kept)
            if self._may_save_fits():
                running = self._still_able_to_win(running, fold + 1)
        running = self._try(len(self.folds) - 1, running)

        if not len(running) and len(self.errors) < len(everyone):
            # Those that went ahead have all failed since, so the others get their turn.
            running = np.setdiff1d(everyone, list(self.errors))
            for fold in range(len(self.folds)):
                running = self._try(fold, running)
        if not len(running) and len(self.failing_folds) == 1 < len(self.folds):
            return self._without_fold(*self.failing_folds)
        return self._winner(running)

    def _without_fold(self, fold: int) -> tuple[Setting, str]:
        """A fold may be too small for every setting, as the earliest in time is for SMOTE."""
        error = next(iter(self.errors.values()))
        others = [*self.folds[:fold], *self.folds[fold + 1 :]]
        rest = Contest(self.recipe, self.settings, self.data, others, self.seed, self.split_seed)
        best, remark = rest.run()
        return best, remark or f"an inner fold was left out, as every setting failed on it: {error}"

    def _try(self, fold: int, running: np.ndarray) -> np.ndarray:
        """Score the settings on a fold, and return those that have never failed."""
        running = np.setdiff1d(running, list(self.errors))
        untried = running[~self.is_tried[fold, running]]
        if len(untried):
            self.merits[fold, untried], errors = self._score(self.folds[fold], untried)
            self.is_tried[fold, untried] = True
            self.errors |= errors
            if errors:
                self.failing_folds.add(fold)
        return np.setdiff1d(running, list(self.errors))

    def _score(self, fold: Fold, positions: np.ndarray) -> tuple[np.ndarray, dict[int, Exception]]:
        recipe, (train, held_out) = self.recipe, fold
        part, truth = self.data.take(train), self.codes[held_out]
        inputs = make_inputs(recipe, part, self.split_seed)
        trial = Trial(recipe, part, self.seed, inputs, recipe.metric.needs)
        outcomes = trial.predict([self.settings[i] for i in positions], self.data.X[held_out])
        self.shares_all_work |= trial.used_predict_grid
        merits, errors = np.full(len(positions), np.nan), {}
        for place, outcome in enumerate(outcomes):
            if isinstance(outcome, Exception):
                errors[int(positions[place])] = outcome
                continue
            try:
                score = recipe.metric.score(truth, outcome, self.n_classes, recipe.positive)
                merits[place] = recipe.metric.direction * score
            except Exception as error:
                self.why_unscored = f"the metric raised {error_text(error)}"
        return merits, errors

    def _totals(self, running: np.ndarray, n_folds: int) -> np.ndarray:
        """Sum the merits of the first folds, leaving out a fold that scores no setting."""
        merits = self.merits[:n_folds, running]
        scored = merits[~np.isnan(merits).all(axis=1)]
        return scored.sum(axis=0).round(DECIMALS) if len(scored) else np.full(len(running), np.nan)

    def _after_heat(self, running: np.ndarray) -> np.ndarray:
        """Race on half of a fold's training rows, if there are enough for that to save time."""
        train, held_out = self.folds[-1]
        has_rows = (
            len(train) >= LEAST_ROWS_FOR_HEAT
            and np.bincount(self.codes[train]).min() >= LEAST_CLASS_FOR_HEAT
        )
        if not has_rows or len(running) < LEAST_SETTINGS_FOR_HEAT:
            return running
        half = per_class(self.codes[train], 0.5, self.split_seed)[0]
        merits, _ = self._score((train[half], held_out), running)
        return _foremost(running, merits, AFTER_HEAT * len(running))

    def _may_save_fits(self) -> bool:
        """Scoring the leader ahead of the rest repeats all the work that settings share."""
        has_bound = np.isfinite(self._best_merit())
        return has_bound and not (self.shares_all_work or self.recipe.steps or self.recipe.inputs)

    def _best_merit(self) -> float:
        low, high = self.recipe.metric.bounds
        return high if self.recipe.metric.better == "higher" else -low

    def _still_able_to_win(self, running: np.ndarray, n_done: int) -> np.ndarray:
        """Score the leader on every fold, and drop those whom perfect scores would not help."""
        so_far = self.merits[:n_done, running].sum(axis=0)
        if len(running) < 2 or np.isnan(so_far).any():
            return running
        leader = running[[so_far.argmax()]]
        for fold in range(n_done, len(self.folds)):
            self._try(fold, leader)
        to_beat = self.merits[:, leader].sum().round(DECIMALS)  # NaN, if it failed, drops nobody
        at_most = (so_far + (len(self.folds) - n_done) * self._best_merit()).round(DECIMALS)
        is_out = (at_most < to_beat) | ((at_most == to_beat) & (running > leader))
        return running[~is_out]

    def _winner(self, running: np.ndarray) -> tuple[Setting, str]:
        errors = list(self.errors.values())
        if not len(running):
            lacking = [error for error in errors if isinstance(error, MissingOutput)]
            raise (lacking or errors)[0]
        totals = self._totals(running, len(self.folds))
        if np.isnan(totals).all():
            raise Unscorable(self.why_unscored)
        remark = ""
        if errors:
            remark = f"{len(errors)} of {len(self.settings)} settings failed: {errors[0]}"
        return self.settings[running[np.nanargmax(totals)]], remark


def _foremost(running: np.ndarray, merits: np.ndarray, n_kept: float) -> np.ndarray:
    """Keep the best, all that tie with the leader, and any that have no merit to go by."""
    is_kept = np.isnan(merits)
    if not is_kept.all():
        is_kept |= merits == np.nanmax(merits)
    is_kept[np.argsort(-merits, kind="stable")[: max(LEAST_KEPT, ceil(n_kept))]] = True
    return running[is_kept]
