"""Held-out training rows, on which the forest, boosting and the network choose their settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from samefold.methods.folds import Fold
from samefold.methods.outputs import Criterion

ENOUGH_HELD_OUT = 1000
LEAST_FALL = 0.005  # of the squared error, as a share, that counts as progress
NEGLIGIBLE_FALL = 2e-4


class Rating(NamedTuple):
    """Higher is better, and the second field breaks ties."""

    merit: float
    fit: float  # minus the Brier score


class Outcome(NamedTuple):
    """The best point of a run in stages."""

    rating: Rating
    n_stages: int
    was_cut_short: bool  # the stages ran out while the best one was the last


@dataclass(frozen=True)
class Judge:
    """Rates probabilities for rows of known classes, by the criterion or else by accuracy."""

    truth: np.ndarray
    criterion: Criterion | None

    def rate(self, probabilities: np.ndarray) -> Rating:
        own = probabilities[np.arange(len(self.truth)), self.truth]
        brier = np.mean(np.vecdot(probabilities, probabilities) - 2 * own + 1)
        if self.criterion is None:
            merit = np.mean(probabilities.argmax(axis=1) == self.truth)
        else:
            merit = self.criterion.of_probabilities(self.truth, probabilities)
        return Rating(float(merit), -float(brier))

    def stop_early(self, runs: Sequence[Iterator[np.ndarray]], patience: int) -> Outcome:
        """Advance each fold's run together, until `patience` stages bring no progress."""
        ratings: list[Rating] = []
        best_merit, best_fit, waited = -np.inf, -np.inf, 0
        for parts in zip(*runs, strict=True):
            rating = self.rate(np.vstack(parts))
            ratings.append(rating)
            waited += 1
            if rating.merit > best_merit:
                best_merit, waited = rating.merit, 0
            if rating.fit > best_fit * (1 - LEAST_FALL) + NEGLIGIBLE_FALL:
                best_fit, waited = rating.fit, 0
            if waited == patience:
                break
        n_stages = ratings.index(max(ratings)) + 1
        return Outcome(max(ratings), n_stages, waited == 0 and n_stages == len(ratings))


def enough_folds(folds: list[Fold]) -> list[Fold]:
    """The first few folds: large data needs only one."""
    return folds[: ceil(ENOUGH_HELD_OUT / len(folds[0][1]))] if folds else []


def held_out_rows(folds: list[Fold]) -> np.ndarray:
    return np.concatenate([held_out for _, held_out in folds])
