"""Training rows, arranged so that one matrix product scores a class for all its models."""

from typing import Any

import numpy as np

from samefold.methods.multiview.basis import Basis
from samefold.methods.multiview.views import spans


class Design:
    """The rows in each view's basis, by class. Any number of regions can use them."""

    def __init__(self, X: Any, codes: np.ndarray, widths: list[int], form: str) -> None:
        self.codes, self.sizes = codes, np.bincount(codes)
        self.members = [np.flatnonzero(codes == code) for code in range(len(self.sizes))]
        self.rank_in_class = np.empty(len(codes), np.intp)
        for rows in self.members:
            self.rank_in_class[rows] = np.arange(len(rows))
        self.pairs = np.column_stack(np.triu_indices(len(self.sizes), k=1))
        self.bases = [Basis(X[:, columns], form) for columns in spans(widths)]
        self.spans = spans([basis.rows.shape[1] for basis in self.bases])
        self.width, self.biases = self.spans[-1].stop, [span.stop - 1 for span in self.spans]
        self.blocks = [[basis.rows[rows] for basis in self.bases] for rows in self.members]
        self.single_blocks = [[b.astype(np.float32) for b in views] for views in self.blocks]
        self.squares = [[block**2 for block in views] for views in self.single_blocks]
        self.sums = np.array([np.hstack([b.sum(axis=0) for b in views]) for views in self.blocks])


class Slots:
    """A place for each score that some pairs of classes need, in order of class, pair, model, row.

    Model 0 is global, and model k belongs to region k - 1. A model scores a whole class if its
    region holds a row of that class, or a Universum point of the pair.

    A row lies in the region for which it has the highest affinity. Affinities are linear in the
    row, so a midpoint's are the mean of its two rows'.
    """

    def __init__(
        self, design: Design, pairs: np.ndarray, affinities: np.ndarray, universum: np.ndarray
    ) -> None:
        n_classes, n_models = len(design.sizes), affinities.shape[1] + 1
        position = np.full((n_classes, n_classes), -1)
        position[*pairs.T] = np.arange(len(pairs))
        pair_of_point = position[*design.codes[universum].T]
        ends, pair_of_point = universum[pair_of_point >= 0], pair_of_point[pair_of_point >= 0]
        answers = _answering_models(affinities)
        point, point_model = _answering_models(affinities[ends].sum(axis=1)).nonzero()

        needed = np.array([answers[rows].any(axis=0) for rows in design.members])[pairs]
        needed[pair_of_point[point], :, point_model] = True  # by pair, side and model
        starts, self.size = np.empty(needed.shape, np.intp), 0
        self.by_class: dict[int, tuple[np.ndarray, slice]] = {}  # its models, and their slots
        labels = []
        for code in np.unique(pairs):
            rows = design.members[code]
            pair, side, model = (needed & (pairs == code)[..., None]).nonzero()
            span = slice(self.size, self.size + len(pair) * len(rows))
            starts[pair, side, model] = np.arange(span.start, span.stop, len(rows))
            self.by_class[code], self.size = (pair * n_models + model, span), span.stop
            labels.append([*np.repeat([pair, side, model], len(rows), 1), np.tile(rows, len(pair))])
        self.pair, side, self.model, self.row = np.hstack(labels)
        self.counted = answers[self.row, self.model]  # whether the score enters the hinge loss
        self.sign = (1.0 - 2 * side) * self.counted

        self.points_per_pair = np.bincount(pair_of_point, minlength=len(pairs))
        # The two slots to average, for each Universum point and model that answers for it.
        self.midpoints = starts[pair_of_point[point], :, point_model]
        self.midpoints += design.rank_in_class[ends[point]]


def _answering_models(affinities: np.ndarray) -> np.ndarray:
    """(n, models): true for the global model, and for that of each row's region."""
    answers = np.zeros((len(affinities), affinities.shape[1] + 1), bool)
    answers[:, 0] = True
    if affinities.shape[1]:
        answers[np.arange(len(answers)), affinities.argmax(axis=1) + 1] = True
    return answers
