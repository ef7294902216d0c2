"""Noise, added to each sample on its own."""

import numpy as np

from samefold.errors import InputError


def add_noise(
    X: np.ndarray, kind: str, level: float, *, random_state: int, images: bool = False
) -> np.ndarray:
    """A noisy copy of the rows of X.

    gaussian: `level` is the standard deviation, in the data's units.
    salt_pepper: that share of values becomes black or white (else the row's least or greatest).
    snr: white noise `level` decibels below each row's mean power; circular for complex rows.

    With `images`, pixels stay within [0, 1].
    """
    rng = np.random.default_rng(random_state)
    if kind == "salt_pepper":
        if np.iscomplexobj(X):
            raise InputError("salt-and-pepper noise is not defined for complex values")
        low = 0 if images else np.fmin.reduce(X, axis=1, keepdims=True)
        high = 1 if images else np.fmax.reduce(X, axis=1, keepdims=True)
        draw = rng.random(X.shape)
        noisy = np.where(draw < level / 2, low, np.where(draw < level, high, X))
        return np.where(np.isnan(X), X, noisy).astype(np.result_type(X, np.float32))
    if kind not in ("gaussian", "snr"):
        raise InputError(f"unknown kind of noise '{kind}'")

    deviation: float | np.ndarray = level
    if kind == "snr":
        powers = np.abs(X.astype(np.result_type(X, np.float64))) ** 2  # narrow types overflow
        deviation = np.sqrt(np.nanmean(powers, axis=1, keepdims=True) / 10 ** (level / 10))
    unit_noise = rng.standard_normal(X.shape)
    if np.iscomplexobj(X):
        unit_noise = (unit_noise + 1j * rng.standard_normal(X.shape)) / np.sqrt(2)
    noisy = (X + deviation * unit_noise).astype(np.result_type(X, np.float32))
    return noisy.clip(0, 1) if images else noisy


def occlude(X: np.ndarray, shape: tuple[int, ...], level: float, random_state: int) -> np.ndarray:
    """Blacken the share `level` of each image: a block of the same proportions, anywhere in it."""
    height, width = shape[:2]
    block_height = max(1, round(height * np.sqrt(level)))
    block_width = min(width, round(level * height * width / block_height))
    rng = np.random.default_rng(random_state)
    tops = rng.integers(height - block_height + 1, size=len(X))
    lefts = rng.integers(width - block_width + 1, size=len(X))
    images = X.reshape(len(X), *shape).copy()
    for image, top, left in zip(images, tops, lefts, strict=True):
        image[top : top + block_height, left : left + block_width] = 0
    return images.reshape(X.shape)


def change_labels(y: np.ndarray, level: float, random_state: int) -> np.ndarray:
    """Give the share `level` of the rows another class at random, but leave each class one row.

    With one seed, the changes at a lower level are among those at a higher one.
    """
    classes, codes = np.unique(y, return_inverse=True)
    rng = np.random.default_rng(random_state)
    queue, steps = rng.permutation(len(y)), rng.integers(1, len(classes), len(y))
    last_of_class = len(y) - 1 - np.unique(codes[queue][::-1], return_index=True)[1]
    changed = np.delete(queue, last_of_class)[: round(level * len(y))]
    codes[changed] = (codes[changed] + steps[changed]) % len(classes)
    return classes[codes]
