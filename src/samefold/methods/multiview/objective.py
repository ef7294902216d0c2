"""UMGLSRM's objective, J = t'Qt + |max(0, 1 - At)|², for many pairs of classes at once.

Parameters have the shape (pairs, models, coordinates), with the views' coordinates side by side.
Scores have the shape (views, slots): see `Slots`. Q is never formed.

A bias is the model's score at the mean of its pair's rows. That halves the solver's work, and makes
the model independent of the origin without filling sparse rows.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from samefold.features.matrices import batches
from samefold.methods.multiview.design import Design, Slots

BIAS_PENALTY = 1e-4
BATCH_VALUES = 2**20


@dataclass(frozen=True)
class Penalties:
    c: float
    mu: float
    gamma: float
    coupling: float
    spread: float = 1.0  # multiplies the squared weights, in the ridge and in the coupling


class Objective:
    def __init__(
        self,
        design: Design,
        batch: slice,
        affinities: np.ndarray,
        universum: np.ndarray,
        penalties: Penalties,
    ) -> None:
        self.design, self.batch, pairs = design, batch, design.pairs[batch]
        self.slots = slots = Slots(design, pairs, affinities, universum)
        n_models = affinities.shape[1] + 1
        self.shape = (len(pairs), n_models, design.width)
        self.n_rows = design.sizes[pairs].sum(axis=1)

        self._blocks = design.blocks
        self._means = (design.sums[pairs].sum(axis=1) / self.n_rows[:, None])[:, None]
        self._means[..., design.biases] = 0

        in_region = np.bincount(
            slots.pair * n_models + slots.model, slots.counted, len(pairs) * n_models
        )
        shares = in_region.reshape(-1, n_models, 1) / self.n_rows[:, None, None]
        ridges, couplings = np.full((2, design.width), penalties.spread)
        ridges[design.biases], couplings[design.biases] = BIAS_PENALTY, 1
        self._ridge = penalties.c * shares * ridges
        self._coupling = penalties.coupling * couplings
        differences = np.column_stack([-np.ones(n_models - 1), np.eye(n_models - 1)])
        self._ties = differences.T @ differences
        self._agreement = penalties.gamma * (slots.model == 0)
        self._universum = self._universum_form(penalties.mu)

    def in_single_precision(self) -> Self:
        """A copy that is twice as fast, for finding directions, which need not be exact."""
        single = copy(self)
        single._blocks = self.design.single_blocks
        for name in ("_means", "_ridge", "_coupling", "_ties", "_agreement", "_universum"):
            setattr(single, name, getattr(self, name).astype(np.float32))
        return single

    def scores(self, parameters: np.ndarray) -> np.ndarray:
        parameters = self.uncentred(parameters).reshape(-1, self.design.width)
        scores = np.empty((len(self.design.spans), self.slots.size), parameters.dtype)
        for code, (own, slots) in self.slots.by_class.items():
            models = parameters[own]
            for view, block in enumerate(self._blocks[code]):
                scores[view, slots] = (models[:, self.design.spans[view]] @ block.T).ravel()
        return scores

    def pull_back(self, scores: np.ndarray) -> np.ndarray:
        """The transpose of `scores`."""
        pulled = self._sum_rows(scores, self._blocks)
        pulled -= self._means * self._spread_biases(pulled)
        return pulled

    def uncentred(self, parameters: np.ndarray) -> np.ndarray:
        """The same models with their biases at the origin: w·(x - m) + b = w·x + (b - w·m)."""
        shifted = parameters.copy()
        for span in self.design.spans:
            shifted[..., span.stop - 1] -= np.vecdot(parameters[..., span], self._means[..., span])
        return shifted

    def penalise_parameters(self, parameters: np.ndarray) -> np.ndarray:
        """The ridge and the ties between local and global models: Q's first part."""
        penalised = self._ridge * parameters
        if self.shape[1] > 1 and self._coupling.any():
            penalised += self._coupling * (self._ties @ parameters)
        return penalised

    def penalise_scores(self, scores: np.ndarray) -> np.ndarray:
        """The Universum and the views' disagreement: Q's second part, before `pull_back`."""
        penalised = scores - scores.mean(axis=0)
        penalised *= self._agreement
        if self._universum.nnz:
            penalised += (self._universum @ scores.T).T
        return penalised

    def sum_by_pair(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.slots.pair, values.sum(axis=0))

    def preconditioner(self, active: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """Inverts the ties between models exactly, and the rest of the Hessian by its diagonal."""
        curvature = active + (self._agreement + self._universum.diagonal())
        sums = self._sum_rows(curvature, self._blocks)
        squares = self._sum_rows(curvature, self.design.squares)
        centred = squares - self._means * (2 * sums - self._means * self._spread_biases(sums))
        # The floor guards against cancellation.
        diagonal = np.maximum(centred, 1e-6 * squares) + self._ridge
        if self.shape[1] == 1 or not self._coupling.any():
            diagonal[diagonal == 0] = 1  # the model of an empty region, which stays at zero
            return lambda residual: residual / diagonal
        local = 1 / (diagonal[:, 1:] + self._coupling)
        pull = self._coupling * local
        overall = 1 / (diagonal[:, 0] + (pull * diagonal[:, 1:]).sum(axis=1))

        def solve(residual: np.ndarray) -> np.ndarray:
            solved = np.empty_like(residual)
            solved[:, 0] = overall * (residual[:, 0] + (pull * residual[:, 1:]).sum(axis=1))
            solved[:, 1:] = local * residual[:, 1:] + pull * solved[:, :1]
            return solved

        return solve

    def _universum_form(self, mu: float) -> sparse.csr_array:
        """M'WM, where M averages two slots' scores and W holds mu n/m."""
        ends = self.slots.midpoints.astype(np.int32)
        pair = self.slots.pair[ends[:, 0]]
        entries = np.repeat(mu * self.n_rows[pair] / self.slots.points_per_pair[pair] / 4, 4)
        places = ends[:, [0, 0, 1, 1]].ravel(), ends[:, [0, 1, 0, 1]].ravel()
        return sparse.csr_array((entries, places), shape=(self.slots.size,) * 2)

    def _sum_rows(self, weights: np.ndarray, blocks: list[list[Any]]) -> np.ndarray:
        total = np.zeros((self.shape[0] * self.shape[1], self.design.width), weights.dtype)
        for code, (own, slots) in self.slots.by_class.items():
            sums = np.empty((len(own), self.design.width), weights.dtype)
            for view, span in enumerate(self.design.spans):
                sums[:, span] = weights[view, slots].reshape(len(own), -1) @ blocks[code][view]
            total[own] += sums
        return total.reshape(self.shape)

    def _spread_biases(self, values: np.ndarray) -> np.ndarray:
        """Each view's last entry, at all its coordinates."""
        biases = self.design.biases
        return np.repeat(values[..., biases], np.diff([-1, *biases]), axis=2)


def objectives(
    design: Design, affinities: np.ndarray, universum: np.ndarray, penalties: Penalties
) -> Iterator[Objective]:
    """All pairs of classes, in batches of bounded memory."""
    values = max(design.width, 2 * design.sizes.max() * len(design.spans))
    for batch in batches(len(design.pairs), BATCH_VALUES // (values * (affinities.shape[1] + 1))):
        yield Objective(design, batch, affinities, universum, penalties)


def inner(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The inner product of each pair's parameters."""
    return np.vecdot(a.reshape(len(a), -1), b.reshape(len(b), -1))
