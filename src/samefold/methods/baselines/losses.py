"""Losses of linear models. Scores have a row for each class and a column for each sample."""

from copy import copy
from typing import Self

import numpy as np
from scipy.special import expit


class Loss:
    """One class against the rest, each a problem of its own; two classes make one problem."""

    coupled = False

    def __init__(self, codes: np.ndarray, class_weights: np.ndarray) -> None:
        classes = np.arange(codes.max() + 1) if codes.max() > 1 else np.array([1])
        self.signs = np.where(codes == classes[:, None], 1.0, -1.0)
        self.weights = class_weights[None, codes]

    def part(self, problems: np.ndarray | slice) -> Self:
        """The loss of some of the problems."""
        part = copy(self)
        part.signs, part.weights = self.signs[problems], self.weights[problems]
        return part

    def value(self, scores: np.ndarray) -> np.ndarray:
        """A column, with one value for each problem."""
        raise NotImplementedError

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The gradient, the Hessian's diagonal, and the state that `curve` needs."""
        raise NotImplementedError

    def curve(self, state: np.ndarray, change: np.ndarray) -> np.ndarray:
        """The Hessian times a change of the scores, which it overwrites."""
        return np.multiply(change, state, out=change)


class SquaredHinge(Loss):
    def __init__(self, codes: np.ndarray, class_weights: np.ndarray) -> None:
        super().__init__(codes, class_weights)
        if len(class_weights) > 2:  # as in liblinear, a class's weight counts in its own problem
            self.weights = np.where(self.signs > 0, self.weights, 1)

    def value(self, scores: np.ndarray) -> np.ndarray:
        short = np.maximum(1 - self.signs * scores, 0)
        return np.vecdot(short * self.weights, short)[:, None]

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        curvatures = 2 * self.weights * (self.signs * scores < 1)
        return curvatures * (scores - self.signs), curvatures, curvatures


class Binomial(Loss):
    def value(self, scores: np.ndarray) -> np.ndarray:
        errors = -self.signs * scores
        losses = np.maximum(errors, 0) + np.log1p(np.exp(-np.abs(errors)))
        return (self.weights * losses).sum(keepdims=True)

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        wrong = expit(-self.signs * scores)
        curvatures = self.weights * wrong * (1 - wrong)
        return -self.signs * self.weights * wrong, curvatures, curvatures


class Multinomial(Loss):
    """Works in place where it can: with many classes, each pass over the scores is dear."""

    coupled = True

    def __init__(self, codes: np.ndarray, class_weights: np.ndarray) -> None:
        super().__init__(codes, class_weights)
        self.own_class = codes, np.arange(len(codes))

    def value(self, scores: np.ndarray) -> np.ndarray:
        scores = scores - scores.max(axis=0)
        own = scores[self.own_class]
        losses = np.log(np.exp(scores, out=scores).sum(axis=0)) - own
        return self.weights @ losses[:, None]

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        chances = scores - scores.max(axis=0)
        np.exp(chances, out=chances)
        chances /= chances.sum(axis=0)
        state = np.vstack([chances, self.weights], dtype=np.float32)
        slopes = self.weights * chances
        curvatures = np.subtract(1, chances, out=chances)
        curvatures *= slopes
        slopes[self.own_class] -= self.weights[0]
        return slopes, curvatures, state

    def curve(self, state: np.ndarray, change: np.ndarray) -> np.ndarray:
        chances, weights = state[:-1], state[-1]
        for _ in range(2):  # once is too rough in float32 where a class is all but certain
            change -= np.einsum("kn,kn->n", change, chances)
        change *= weights
        return super().curve(chances, change)
