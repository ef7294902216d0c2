"""The small convolutional network: built and trained in Keras, and run in NumPy.

Running it in NumPy lets a saved model predict at once, and where Keras is not installed.
"""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from samefold.errors import InputError

FILTERS = (16, 32, 64)
DENSE_UNITS = 128
DROPOUT = 0.5
VARIANCE_FLOOR = 1e-3


def import_keras() -> Any:
    """Keras on JAX, with no more threads than OMP_NUM_THREADS allows, or else one."""
    if not (find_spec("keras") and find_spec("jax")):
        raise InputError(
            'The CNN needs Keras and JAX. In Samefold\'s folder, run: pip install ".[cnn]"'
        )
    os.environ.setdefault("KERAS_BACKEND", "jax")
    os.environ.setdefault("PJRT_NPROC", os.environ.get("OMP_NUM_THREADS", "1"))
    import keras

    return keras


def build_network(
    image_shape: tuple[int, ...],
    n_classes: int,
    learning_rate: float,
    n_steps: int,
    rng: np.random.Generator,
) -> Any:
    """A compiled model whose learning rate falls to zero over `n_steps`. It outputs logits."""
    keras = import_keras()
    layers = keras.layers
    seeds: Iterator[int] = iter(rng.integers(2**31, size=len(FILTERS) + 3).tolist())

    def seeded() -> dict[str, Any]:
        return {"kernel_initializer": keras.initializers.GlorotUniform(next(seeds))}

    stack = [keras.Input(image_shape)]
    for filters in FILTERS:
        # Normalising and rectifying after the pooling is a quarter of the work.
        stack += [
            layers.Conv2D(filters, 3, padding="same", use_bias=False, **seeded()),
            layers.MaxPooling2D(padding="same"),
            layers.BatchNormalization(momentum=0.9, epsilon=VARIANCE_FLOOR),
            layers.ReLU(),
        ]
    stack += [
        layers.Flatten(),
        layers.Dropout(DROPOUT, seed=next(seeds)),
        layers.Dense(DENSE_UNITS, activation="relu", **seeded()),
        layers.Dense(n_classes, **seeded()),
    ]
    model = keras.Sequential(stack)
    model.compile(
        keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(learning_rate, n_steps)),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        metrics=["accuracy"],
    )
    return model


def hidden_layer(weights: list[np.ndarray], images: np.ndarray) -> np.ndarray:
    """The dense layer's activations, from the model's `get_weights()`."""
    *stages, dense, bias, _, _ = weights
    for first in range(0, len(stages), 5):
        kernel, gain, offset, mean, variance = stages[first : first + 5]
        padded = np.pad(images, [(0, 0), (1, 1), (1, 1), (0, 0)])
        windows = sliding_window_view(padded, (3, 3), axis=(1, 2))
        images = np.tensordot(windows, kernel, axes=([4, 5, 3], [0, 1, 2]))
        normalised = (_pool(images) - mean) / np.sqrt(variance + VARIANCE_FLOOR)
        images = np.maximum(gain * normalised + offset, 0)
    return np.maximum(images.reshape(len(images), -1) @ dense + bias, 0)


def _pool(images: np.ndarray) -> np.ndarray:
    _, height, width, _ = images.shape
    even = np.pad(images, [(0, 0), (0, height % 2), (0, width % 2), (0, 0)], mode="edge")
    rows = np.maximum(even[:, ::2], even[:, 1::2])
    return np.maximum(rows[:, :, ::2], rows[:, :, 1::2])
