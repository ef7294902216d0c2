"""The paper's small convolutional network. Its layers are reconstructed."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.features.parameters import require_between, require_count, require_positive
from samefold.features.patches import as_images
from samefold.methods.labels import encode_labels
from samefold.methods.piecewise.network import build_network, hidden_layer

BATCH_PIXELS = 2**15


class SmallCNN(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Three stages of convolution and pooling, dropout, and one dense layer.

    Each image is first brought to mean 0 and variance 1. `transform` gives the dense layer's
    activations, for another classifier. Fitting needs the extra `cnn`; predicting does not.

    Parameters
    ----------
    image_shape : (h, w) or (h, w, channels) of the flattened rows. None means one line of pixels.
    epochs, batch_size, learning_rate : for Adam; the rate falls to zero along a cosine.
    shift : in each epoch, images move by up to this share of their height and width.
    mirror : in each epoch, a random half of the images is mirrored left to right.
    keep_epochs : keep every epoch's weights, for `staged_predict`.

    Attributes
    ----------
    weights_ : the last epoch's, in Keras's order.
    history_ : "loss" and "accuracy" on the training batches, for each epoch.
    """

    def __init__(
        self,
        image_shape: Sequence[int] | None = None,
        epochs: int = 30,
        batch_size: int = 32,
        learning_rate: float = 1e-3,
        shift: float = 1 / 16,
        mirror: bool = False,
        keep_epochs: bool = False,
        random_state: Any = None,
    ) -> None:
        self.image_shape = image_shape
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.shift = shift
        self.mirror = mirror
        self.keep_epochs = keep_epochs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        require_count(epochs=self.epochs, batch_size=self.batch_size)
        require_positive(learning_rate=self.learning_rate)
        require_between(0, 0.5, shift=self.shift)
        X, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        self.classes_, codes = encode_labels(y)
        images = self._images(X).astype(np.float32)

        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        n_steps = self.epochs * ceil(len(X) / self.batch_size)
        model = build_network(
            images.shape[1:], len(self.classes_), self.learning_rate, n_steps, rng
        )
        self.history_: dict[str, list[float]] = {"loss": [], "accuracy": []}
        self.epoch_weights_ = []
        for _ in range(self.epochs):
            order = rng.permutation(len(X))
            varied = vary_images(images[order], self.shift, self.mirror, rng)
            epoch = model.fit(varied, codes[order], self.batch_size, shuffle=False, verbose=0)
            for name, values in self.history_.items():
                values += epoch.history[name]
            if self.keep_epochs:
                self.epoch_weights_.append(model.get_weights())
        if not np.isfinite(self.history_["loss"]).all():
            raise ValueError("training diverged; lower learning_rate")
        self.weights_ = model.get_weights()
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self._hidden(self._checked(X), self.weights_)

    def predict_proba(self, X: Any) -> np.ndarray:
        return softmax(self._logits(self._checked(X), self.weights_), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """The predictions after each epoch, if fitted with `keep_epochs`; else after the last."""
        X = self._checked(X)
        for weights in self.epoch_weights_ or [self.weights_]:
            yield self.classes_[self._logits(X, weights).argmax(axis=1)]

    def _checked(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "weights_")
        return validate_data(self, X, dtype=[np.float64, np.float32], reset=False)

    def _images(self, X: np.ndarray) -> np.ndarray:
        centred, spread = X - X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True)
        return as_images(centred / np.where(spread, spread, 1), self.image_shape or (1, X.shape[1]))

    def _hidden(self, X: np.ndarray, weights: list[np.ndarray]) -> np.ndarray:
        batches = np.array_split(X, min(len(X), ceil(X.size / BATCH_PIXELS)))
        return np.vstack([hidden_layer(weights, self._images(batch)) for batch in batches])

    def _logits(self, X: np.ndarray, weights: list[np.ndarray]) -> np.ndarray:
        return self._hidden(X, weights) @ weights[-2] + weights[-1]


def vary_images(
    images: np.ndarray, shift: float, mirror: bool, rng: np.random.Generator
) -> np.ndarray:
    """Each image moved at random, with its edges repeated, and perhaps mirrored."""
    n_images, height, width, _ = images.shape
    down, across = int(shift * height), int(shift * width)
    padded = np.pad(images, [(0, 0), (down, down), (across, across), (0, 0)], mode="edge")
    draws = rng.integers([2 * down + 1, 2 * across + 1, 1 + bool(mirror)], size=(n_images, 3))
    return np.array(
        [
            image[top : top + height, left : left + width][:, :: -1 if flipped else 1]
            for image, (top, left, flipped) in zip(padded, draws, strict=True)
        ]
    )
