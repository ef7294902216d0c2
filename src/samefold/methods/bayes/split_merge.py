"""Moves that create and remove whole clusters. Each leaves the posterior unchanged.

Means, covariances, sticks and the hinge's scales are integrated out; latent noise is held fixed.
"""

from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import betaln

from samefold.methods.bayes.collapsed import CollapsedGaussians
from samefold.methods.bayes.engine import Draw, Expert, Gate, draw_log_shares
from samefold.methods.bayes.partition import Partition

PROPOSALS = 2  # of a split or a merge, in each sweep
TRIED_NUMBERS = 4096  # the experts tried for a new cluster have about this many weights in all
FEWEST_TRIES = 4
SMALLEST_TURN = 0.03  # radians


class MovableExpert(Expert, Protocol):
    """An expert whose parameters are a vector for each cluster, standard normal a priori."""

    def vectors(self) -> np.ndarray:
        """(clusters, parameters)."""

    def set_vectors(self, vectors: np.ndarray) -> None:
        """The inverse of `vectors`."""

    def log_likelihoods_of(self, vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
        """(vectors, members) log p(y | x, vector)."""


class Choice(NamedTuple):
    """An expert for some rows, and its part in the acceptance ratio."""

    vector: np.ndarray
    log_weight: float


class SplitMergeGate:
    """A sweep splits or merges, reorders the sticks, turns the experts, and moves single rows.

    `predictor` is the uncollapsed gate with the same prior, which only summarises.
    """

    def __init__(
        self,
        predictor: Gate,
        gaussians: CollapsedGaussians,
        expert: MovableExpert,
        codes: np.ndarray,
        concentration: float,
        rng: np.random.Generator,
    ) -> None:
        self.predictor, self.gaussians, self.expert = predictor, gaussians, expert
        self.codes, self.concentration, self.rng = codes, concentration, rng
        self.log_density = 0.0

    def summary(self, partition: Partition) -> Draw:
        return self.predictor.summary(partition)

    def reassign(self, partition: Partition, expert: Expert) -> np.ndarray:
        self.labels, self.vectors = partition.labels.copy(), self.expert.vectors()
        self.n_tries = max(FEWEST_TRIES, TRIED_NUMBERS // self.vectors.shape[1])
        for _ in range(PROPOSALS):
            self.split_or_merge()
        self.reorder()
        self.move_rows(self.turn_experts())
        self.expert.set_vectors(self.vectors)
        return self.labels

    def split_or_merge(self) -> None:
        """Draw two rows: split their cluster if they share one, and otherwise merge the two.

        Rows are dealt out in turn, as in Dahl's sampler. Half of the time the first row's cluster
        keeps its expert, which is the only way to a good one when there are many features.
        """
        anchors = self.rng.choice(len(self.labels), 2, replace=False)
        first, second = self.labels[anchors]
        involved = (self.labels == first) | (self.labels == second)
        involved[anchors] = False
        members = np.append(anchors, self.rng.permutation(np.flatnonzero(involved)))
        keeps, threshold = self.rng.random() < 0.5, -self.rng.exponential()
        if first != second:
            self._merge(members, keeps, threshold)
        elif not self._sizes().all():
            self._split(members, keeps, threshold)

    def reorder(self) -> None:
        """Give the clusters new sticks. Early sticks favour large clusters, so the order matters.

        Without truncation, clusters would come as in a race at speeds equal to their sizes, with
        empty ones in between. Truncation only changes the last stick.
        """
        sizes = self._sizes()
        empty = sizes == 0
        times = self.rng.exponential(size=len(sizes)) / np.where(empty, self.concentration, sizes)
        times[empty] = np.cumsum(times[empty])
        overflow = times[empty].max(initial=0) + self.rng.exponential() / self.concentration
        order = np.argsort(times)
        before, after = betaln(1 + sizes[[-1, order[-1]]], self.concentration)
        if times.max() < overflow and before - after > -self.rng.exponential():
            self.labels, self.vectors = np.argsort(order)[self.labels], self.vectors[order]

    def turn_experts(self) -> np.ndarray:
        """Turn each expert towards a draw from its prior, and return the log-likelihoods.

        Gibbs steps cross the prior very slowly where it is all that holds an expert, as in a
        cluster of one class.
        """
        count, everyone = len(self.vectors), np.arange(len(self.labels))
        angles = np.pi / 2 * SMALLEST_TURN ** self.rng.random((count, 1))
        angles[self._sizes() == 0] = np.pi / 2
        turned = np.cos(angles) * self.vectors
        turned += np.sin(angles) * self.rng.standard_normal(turned.shape)
        both = self.expert.log_likelihoods_of(np.vstack([self.vectors, turned]), everyone)
        before, after = both[:count], both[count:]
        changes = after[self.labels, everyone] - before[self.labels, everyone]
        accepted = np.bincount(self.labels, changes, count) > -self.rng.exponential(size=count)
        self.vectors[accepted], before[accepted] = turned[accepted], after[accepted]
        return before

    def move_rows(self, log_likelihoods: np.ndarray) -> None:
        log_shares = draw_log_shares(self._sizes(), self.concentration, self.rng)
        evidence = self.gaussians.scan(self.labels, log_likelihoods + log_shares[:, None], self.rng)
        self.log_density = float(evidence + self._log_priors(self._sizes())) / len(self.labels)

    def _split(self, members: np.ndarray, keeps: bool, threshold: float) -> None:
        parent = self.labels[members[0]]
        sides = np.append([0, 1], np.full(len(members) - 2, -1))
        log_deal = self.gaussians.allocate(members, self.codes[members], sides, self.rng)
        staying, leaving = members[sides == 0], members[sides == 1]
        log_odds, places = self._odds_of_split(self._sizes(), parent, staying, leaving)
        log_ratio = log_odds - log_deal
        if log_ratio - self._least_weight(members) < threshold:  # no likelihood exceeds 1
            return
        log_ratio -= self._weigh(members, self.vectors[parent], keeps).log_weight
        stayed = self._weigh(staying, self.vectors[parent] if keeps else None, keeps)
        born = self._weigh(leaving, None, alone=False)
        if log_ratio + stayed.log_weight + born.log_weight > threshold:
            child = self._pick(places)
            self.labels[leaving] = child
            self.vectors[parent], self.vectors[child] = stayed.vector, born.vector

    def _merge(self, members: np.ndarray, keeps: bool, threshold: float) -> None:
        parent, child = self.labels[members[:2]]
        sides = (self.labels[members] == child).astype(np.intp)
        staying, leaving = members[sides == 0], members[sides == 1]
        sizes = self._sizes()
        sizes[parent], sizes[child] = len(members), 0
        log_odds, _ = self._odds_of_split(sizes, parent, staying, leaving)
        least = self._least_weight(staying) + self._least_weight(leaving)
        if -log_odds - least < threshold:  # no likelihood exceeds 1
            return
        whole = self._weigh(members, self.vectors[parent] if keeps else None, keeps)
        log_ratio = whole.log_weight - log_odds
        if log_ratio - least < threshold:
            return
        log_ratio -= self._weigh(staying, self.vectors[parent], keeps).log_weight
        log_ratio -= self._weigh(leaving, self.vectors[child], alone=False).log_weight
        if log_ratio < threshold:  # the deal's probability can only lower it
            return
        log_deal = self.gaussians.allocate(members, self.codes[members], sides, self.rng)
        if log_ratio + log_deal > threshold:
            self.labels[leaving] = parent
            self.vectors[parent] = whole.vector
            self.vectors[child] = self.rng.standard_normal(len(whole.vector))

    def _odds_of_split(
        self, merged_sizes: np.ndarray, parent: int, staying: np.ndarray, leaving: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """Log odds without the labels, and the log prior of each place for the new cluster."""
        sizes = merged_sizes + len(leaving) * np.eye(len(merged_sizes), dtype=int)
        sizes[:, parent] -= len(leaving)
        places = np.where(merged_sizes == 0, self._log_priors(sizes), -np.inf)
        log_odds = np.logaddexp.reduce(places) - self._log_priors(merged_sizes)
        log_odds += self.gaussians.log_evidence(staying) + self.gaussians.log_evidence(leaving)
        return log_odds - self.gaussians.log_evidence(np.append(staying, leaving)), places

    def _weigh(self, members: np.ndarray, present: np.ndarray | None, alone: bool) -> Choice:
        """Choose by likelihood among draws from the prior, whose mean likelihood is the weight.

        A `present` expert takes the place of one draw or, if `alone`, of all.
        """
        count = 1 if alone else self.n_tries
        tries = self.rng.standard_normal((count, self.vectors.shape[1]))
        if present is not None:
            tries[0] = present
        fits = self.expert.log_likelihoods_of(tries, members).sum(axis=1)
        return Choice(tries[self._pick(fits)], np.logaddexp.reduce(fits) - np.log(count))

    def _least_weight(self, members: np.ndarray) -> float:
        """A cheap lower bound on what `_weigh` gives a cluster with its present expert."""
        present = self.vectors[self.labels[members[:1]]]
        return self.expert.log_likelihoods_of(present, members).sum() - np.log(self.n_tries)

    def _pick(self, log_weights: np.ndarray) -> int:
        return int(np.argmax(log_weights + self.rng.gumbel(size=len(log_weights))))

    def _sizes(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=len(self.vectors))

    def _log_priors(self, sizes: np.ndarray) -> np.ndarray:
        """Of memberships with these (..., clusters) sizes, up to a constant."""
        later = len(self.labels) - np.cumsum(sizes, axis=-1)
        return betaln(1 + sizes, self.concentration + later)[..., :-1].sum(axis=-1)
