"""The multilayer perceptron."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from samefold.features.parameters import (
    require_between,
    require_count,
    require_positive,
    unless_auto,
)
from samefold.methods.baselines.base import (
    Matrix,
    ProbabilityBaseline,
    candidates,
    draw_seed,
    probabilities_of,
    single_precision,
)
from samefold.methods.baselines.validation import Judge, enough_folds, held_out_rows
from samefold.methods.folds import Fold, inner_folds
from samefold.methods.outputs import Criterion

ALPHAS = (1e-3, 0.5)
FOLDS = 3
BATCH_ROWS = 200
STAGE_STEPS = 8  # small data gets several epochs in a stage, since each stage has a fixed cost
PATIENCE = 5  # stages
UNTUNED_EPOCHS = 100
KEPT_SHARE = 0.6  # of the running mean of the weights, at each stage
LEAST_WEIGHT = 1e-9  # a dead unit's weights would decay to subnormal numbers, which are slow

Layers = list[tuple[np.ndarray, np.ndarray]]  # each layer's weights and intercepts


class Perceptron(ProbabilityBaseline):
    """scikit-learn's `MLPClassifier`, which chooses its penalty and epochs on inner folds.

    It predicts with a running mean of the weights, which steadies a high learning rate.

    Parameters
    ----------
    hidden_layer_sizes : the units in each hidden layer.
    alpha : the weight of the squared penalty, or "auto".
    learning_rate : Adam's.
    max_epochs : the most passes over the rows.

    Attributes
    ----------
    alpha_, n_epochs_ : the values used.
    loss_curve_ : the training loss in each epoch of the last fit, which is on all rows.
    layers_ : each layer's weights and intercepts.

    >>> Perceptron().fit([[-2], [-1], [1], [2]] * 3, list("aabb") * 3).predict([[2]]).tolist()
    ['b']
    """

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] = (100, 100),
        alpha: float | str = "auto",
        learning_rate: float = 5e-3,
        max_epochs: int = 1000,
        random_state: Any = 0,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        *,
        order: Any = None,
        criterion: Criterion | None = None,
    ) -> Self:
        X, codes = self._training_data(X, y)
        X, seed = single_precision(X), draw_seed(self.random_state)
        alphas = candidates(self.alpha, ALPHAS)
        stage_epochs = min(ceil(STAGE_STEPS / ceil(len(codes) / BATCH_ROWS)), self.max_epochs)
        most_stages = self.max_epochs // stage_epochs
        self.alpha_, n_stages = alphas[0], min(ceil(UNTUNED_EPOCHS / stage_epochs), most_stages)

        def validate(fold: Fold, alpha: float) -> Iterator[np.ndarray]:
            # A stage is one pass over repeated rows: scikit-learn's checks outlast a small epoch.
            rows, unseen = np.tile(fold[0], stage_epochs), X[fold[1]]
            network = self._network(alpha, len(fold[0]), seed)
            for layers in islice(_stages(network, X[rows], codes[rows], 1), most_stages):
                yield _probabilities(layers, unseen)

        folds = enough_folds(inner_folds(codes, FOLDS, seed, groups, order))
        if folds:
            judge = Judge(codes[held_out_rows(folds)], criterion)
            outcomes = {
                alpha: judge.stop_early([validate(fold, alpha) for fold in folds], PATIENCE)
                for alpha in alphas
            }
            self.alpha_ = max(alphas, key=lambda alpha: outcomes[alpha].rating)
            n_stages = outcomes[self.alpha_].n_stages
            if outcomes[self.alpha_].was_cut_short:
                message = "the network was still improving; raise max_epochs"
                warnings.warn(message, ConvergenceWarning, stacklevel=2)

        network = self._network(self.alpha_, len(codes), seed)
        for layers in islice(_stages(network, X, codes, stage_epochs), n_stages):
            self.layers_ = layers
        self.loss_curve_ = [float(loss) for loss in network.loss_curve_]
        self.n_epochs_ = len(self.loss_curve_)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        X = self._test_data(X)
        return _probabilities(self.layers_, X)

    def _check_parameters(self) -> None:
        for size in np.ravel(self.hidden_layer_sizes).tolist():
            require_count(hidden_layer_sizes=size)
        require_count(max_epochs=self.max_epochs)
        require_positive(learning_rate=self.learning_rate)
        require_between(0, np.inf, **unless_auto(alpha=self.alpha))

    def _network(self, alpha: float, n_rows: int, seed: int) -> MLPClassifier:
        return MLPClassifier(
            self.hidden_layer_sizes,
            alpha=alpha,
            batch_size=ceil(n_rows / ceil(n_rows / BATCH_ROWS)),  # so that none is left tiny
            learning_rate_init=self.learning_rate,
            random_state=np.random.RandomState(seed),  # a number would repeat one shuffle
        )


def _stages(network: MLPClassifier, X: Matrix, codes: np.ndarray, passes: int) -> Iterator[Layers]:
    """Train without end, and give the running mean of the weights after every few passes."""
    classes: np.ndarray | None = np.unique(codes)
    means: list[np.ndarray] = []
    while True:
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for _ in range(passes):
                network.partial_fit(X, codes, classes=classes)
                classes = None
        latest = network.coefs_ + network.intercepts_
        for values in latest:
            values[abs(values) < LEAST_WEIGHT] = LEAST_WEIGHT
        means = [
            KEPT_SHARE * mean + (1 - KEPT_SHARE) * new
            for mean, new in zip(means or latest, latest, strict=True)
        ]
        n_layers = len(network.coefs_)
        yield list(zip(means[:n_layers], means[n_layers:], strict=True))


def _probabilities(layers: Layers, X: Matrix) -> np.ndarray:
    for weights, intercepts in layers[:-1]:
        X = np.maximum(X @ weights + intercepts, 0)
    weights, intercepts = layers[-1]
    return probabilities_of((X @ weights + intercepts).astype(float))
