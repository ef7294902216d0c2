"""UMGLSRM's objective, J = t'Qt + |max(0, 1 - At)|², for many pairs of classes at once.

Parameters have the shape (pairs, models, coordinates): model 0 is global, model k belongs to
region k - 1, and the views' coordinates stand side by side. Scores have the shape (views, slots),
with a slot for each class, pair that it is in, model and row of the class, in that order. One
matrix product thus scores a class for all its pairs and models. Q is never formed.

A bias is the model's score at the mean of its pair's rows. That halves the solver's work, and makes
the model independent of the origin without filling sparse rows.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from samefold.methods.multiview.basis import Basis
from samefold.methods.multiview.views import spans

BIAS_PENALTY = 1e-4
BATCH_VALUES = 2**20


@dataclass(frozen=True)
class Penalties:
    c: float
    mu: float
    gamma: float
    coupling: float


class Design:
    """Training rows in each view's basis, by class. Any number of regions can use them."""

    def __init__(self, X: Any, codes: np.ndarray, widths: list[int], form: str) -> None:
        self.codes, self.sizes = codes, np.bincount(codes)
        self.members = [np.flatnonzero(codes == code) for code in range(len(self.sizes))]
        self.rank_in_class = np.empty(len(codes), np.intp)
        self.rank_in_class[np.concatenate(self.members)] = np.concatenate(
            [np.arange(size) for size in self.sizes]
        )
        self.pairs = np.column_stack(np.triu_indices(len(self.sizes), k=1))
        self.bases = [Basis(X[:, columns], form) for columns in spans(widths)]
        self.spans = spans([basis.rows.shape[1] for basis in self.bases])
        self.width, self.biases = self.spans[-1].stop, [span.stop - 1 for span in self.spans]
        self.blocks = [[basis.rows[rows] for basis in self.bases] for rows in self.members]
        self.single_blocks = [[b.astype(np.float32) for b in views] for views in self.blocks]
        self.squares = [[block**2 for block in views] for views in self.single_blocks]
        self.sums = np.array([np.hstack([b.sum(axis=0) for b in views]) for views in self.blocks])

    def objectives(
        self, affinities: np.ndarray, universum: np.ndarray, penalties: Penalties
    ) -> Iterator["Objective"]:
        """The pairs of classes, in batches of bounded memory.

        A row belongs to the region for which it has the highest affinity. Affinities are linear
        in the row, so a midpoint's are the mean of its two rows'.
        """
        values = max(self.width, 2 * self.sizes.max() * len(self.bases))
        step = max(1, BATCH_VALUES // (values * (affinities.shape[1] + 1)))
        for start in range(0, len(self.pairs), step):
            yield Objective(self, slice(start, start + step), affinities, universum, penalties)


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
        n_models = affinities.shape[1] + 1
        self.shape = (len(pairs), n_models, design.width)
        self._lay_out_slots(pairs)

        # Where the slots of each pair's two classes start.
        starts = np.empty(pairs.shape, np.intp)
        self.pair, self.model, self.row = np.empty((3, self.n_slots), np.intp)
        for code, (own, slots) in self._classes.items():
            size = design.sizes[code]
            starts[pairs == code] = np.arange(slots.start, slots.stop, n_models * size)
            position, self.model[slots], rank = np.indices((len(own), n_models, size)).reshape(
                3, -1
            )
            self.pair[slots], self.row[slots] = own[position], design.members[code][rank]
        # A model answers for its own region's rows. Elsewhere, its sign is 0.
        self.counted = (self.model == 0) | (self.model == _local_model(affinities)[self.row])
        self.sign = (
            np.where(design.codes[self.row] == pairs[self.pair, 0], 1.0, -1.0) * self.counted
        )
        self.n_rows = design.sizes[pairs].sum(axis=1)

        self._blocks = design.blocks
        self._means = (design.sums[pairs].sum(axis=1) / self.n_rows[:, None])[:, None]
        self._means[..., design.biases] = 0

        in_region = np.bincount(self.pair * n_models + self.model, self.counted)
        shares = in_region.reshape(-1, n_models, 1) / self.n_rows[:, None, None]
        column_penalty = np.ones(design.width)
        column_penalty[design.biases] = BIAS_PENALTY
        self._ridge = penalties.c * shares * column_penalty
        self._coupling = penalties.coupling
        differences = np.column_stack([-np.ones(n_models - 1), np.eye(n_models - 1)])
        self._ties = penalties.coupling * differences.T @ differences
        self._agreement = penalties.gamma * (self.model == 0)
        self._universum = self._universum_form(pairs, starts, affinities, universum, penalties.mu)

    def in_single_precision(self) -> Self:
        """A copy that is twice as fast, for finding directions, which need not be exact."""
        single = copy(self)
        single._blocks = self.design.single_blocks
        for name in ("_means", "_ridge", "_ties", "_agreement", "_universum"):
            setattr(single, name, getattr(self, name).astype(np.float32))
        return single

    def scores(self, parameters: np.ndarray) -> np.ndarray:
        parameters = self.uncentred(parameters)
        scores = np.empty((len(self.design.spans), self.n_slots), parameters.dtype)
        for code, (own, slots) in self._classes.items():
            models = parameters[own].reshape(-1, self.design.width)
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
        if self.shape[1] > 1:
            penalised += self._ties @ parameters
        return penalised

    def penalise_scores(self, scores: np.ndarray) -> np.ndarray:
        """The Universum and the views' disagreement: Q's second part, before `pull_back`."""
        penalised = scores - scores.mean(axis=0)
        penalised *= self._agreement
        if self._universum.nnz:
            penalised += (self._universum @ scores.T).T
        return penalised

    def penalty(self, parameters: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Each pair's t'Qt."""
        return inner(parameters, self.penalise_parameters(parameters)) + self.sum_by_pair(
            scores * self.penalise_scores(scores)
        )

    def sum_by_pair(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.pair, values.sum(axis=0))

    def preconditioner(self, active: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """Inverts the ties between models exactly, and the rest of the Hessian by its diagonal."""
        curvature = active + (self._agreement + self._universum.diagonal())
        sums = self._sum_rows(curvature, self._blocks)
        squares = self._sum_rows(curvature, self.design.squares)
        centred = squares - self._means * (2 * sums - self._means * self._spread_biases(sums))
        # The floor guards against cancellation.
        diagonal = np.maximum(centred, 1e-6 * squares) + self._ridge
        if self.shape[1] == 1:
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

    def _lay_out_slots(self, pairs: np.ndarray) -> None:
        self._classes: dict[int, tuple[np.ndarray, slice]] = {}
        self.n_slots = 0
        for code in np.unique(pairs):
            own, start = np.nonzero(pairs == code)[0], self.n_slots
            self.n_slots += len(own) * self.shape[1] * self.design.sizes[code]
            self._classes[code] = own, slice(start, self.n_slots)

    def _universum_form(
        self,
        pairs: np.ndarray,
        starts: np.ndarray,
        affinities: np.ndarray,
        universum: np.ndarray,
        mu: float,
    ) -> sparse.csr_array:
        """M'WM, where M averages two slots' scores and W holds mu n/m."""
        design = self.design
        position = np.full((len(design.sizes),) * 2, -1)
        position[*pairs.T] = np.arange(len(pairs))
        pair = position[*design.codes[universum].T]
        ends, pair = universum[pair >= 0], pair[pair >= 0]
        weights = mu * self.n_rows[pair] / np.bincount(pair)[pair]
        slots = starts[pair] + design.rank_in_class[ends]
        if self.shape[1] > 1:
            model = _local_model(affinities[ends[:, 0]] + affinities[ends[:, 1]])
            slots = np.vstack([slots, slots + model[:, None] * design.sizes[pairs[pair]]])
            weights = np.tile(weights, 2)
        places = slots[:, [0, 0, 1, 1]].ravel(), slots[:, [0, 1, 0, 1]].ravel()
        return sparse.csr_array((np.repeat(weights / 4, 4), places), shape=(self.n_slots,) * 2)

    def _sum_rows(self, weights: np.ndarray, blocks: list[list[Any]]) -> np.ndarray:
        total = np.zeros(self.shape, weights.dtype)
        for code, (own, slots) in self._classes.items():
            sums = np.empty((len(own) * self.shape[1], self.design.width), weights.dtype)
            for view, block in enumerate(blocks[code]):
                sums[:, self.design.spans[view]] = (
                    weights[view, slots].reshape(len(sums), -1) @ block
                )
            total[own] += sums.reshape(len(own), *self.shape[1:])
        return total

    def _spread_biases(self, values: np.ndarray) -> np.ndarray:
        """Each view's last entry, at all its coordinates."""
        biases = self.design.biases
        return np.repeat(values[..., biases], np.diff([-1, *biases]), axis=2)


def inner(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The inner product of each pair's parameters."""
    return np.vecdot(a.reshape(len(a), -1), b.reshape(len(b), -1))


def _local_model(affinities: np.ndarray) -> np.ndarray:
    """Each row's local model; the global one where there are no regions."""
    return affinities.argmax(axis=1) + 1 if affinities.shape[1] else np.zeros(len(affinities), int)
