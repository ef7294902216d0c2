"""Stages 2 and 3: links between blocks, and the projections that widen the margin.

Blocks are (position, image, pixel), with each person's images side by side. A block's number is
its place when the first two axes are flattened.
"""

from typing import NamedTuple

import numpy as np

from samefold.features.blocks import OUTSIDE
from samefold.features.matrices import batches, squared_distances
from samefold.methods.faces.neighbours import heat, nearest

BATCH_VALUES = 2**18
LEAST_BATCH = 32  # images; smaller matrix products are slow


class Links(NamedTuple):
    """Both are (position, image, link). A link that does not exist has infinite length."""

    targets: np.ndarray
    squared_lengths: np.ndarray


def link_blocks(
    blocks: np.ndarray, people: np.ndarray, windows: np.ndarray, n_between: int, n_within: int
) -> tuple[Links, Links]:
    """Each block's nearest blocks of other people, and of its own person, in its window."""
    n_positions, n_images, n_pixels = blocks.shape
    between, within = (
        Links(np.zeros(shape, np.intp), np.full(shape, np.inf, blocks.dtype))
        for shape in [(n_positions, n_images, k) for k in (n_between, n_within)]
    )
    # Each image's own person's images, padded with the image itself.
    sizes, images = np.bincount(people), np.arange(n_images)
    ranks = np.arange(sizes.max())
    is_real = ranks < sizes[people, None]
    first_images = np.searchsorted(people, people)

    step = max(BATCH_VALUES // (n_images * windows.shape[1]), LEAST_BATCH)
    for batch in batches(n_images, step):
        rows = np.arange(len(images[batch]))[:, None]
        own_images = np.where(
            is_real[batch], first_images[batch, None] + ranks, images[batch, None]
        )
        for position, window in enumerate(windows):
            near = window[window != OUTSIDE]
            numbers = np.add.outer(near * n_images, images).ravel()
            distances = squared_distances(
                blocks[position, batch], blocks[near].reshape(-1, n_pixels)
            )
            distances[rows, np.searchsorted(near, position) * n_images + images[batch, None]] = (
                np.inf
            )
            own = np.hstack([own_images + place * n_images for place in range(len(near))])
            to_own = np.where(np.tile(is_real[batch], len(near)), distances[rows, own], np.inf)
            distances[rows, own] = np.inf

            columns, lengths = nearest(distances, n_between)
            _store(between, position, batch, numbers[columns], lengths)
            columns, lengths = nearest(to_own, n_within)
            _store(within, position, batch, numbers[own[rows, columns]], lengths)
    return between, within


def _store(
    links: Links, position: int, images: slice, targets: np.ndarray, lengths: np.ndarray
) -> None:
    links.targets[position, images, : targets.shape[1]] = targets
    links.squared_lengths[position, images, : targets.shape[1]] = lengths


def mean_squared_length(links: Links) -> float:
    return float(links.squared_lengths[np.isfinite(links.squared_lengths)].mean(dtype=np.float64))


def link_scatters(
    blocks: np.ndarray, people: np.ndarray, links: Links, width: float, average: bool = True
) -> np.ndarray:
    """For each person, the heat-weighted mean, or sum, of (x - x')(x - x')' over their links."""
    n_pixels = blocks.shape[2]
    by_number = blocks.reshape(-1, n_pixels)
    weights = heat(links.squared_lengths, width)
    scatters = np.zeros((people[-1] + 1, n_pixels, n_pixels))
    for image, person in enumerate(people):
        differences = by_number.take(links.targets[:, image], axis=0)
        differences -= blocks[:, image, None]
        differences *= np.sqrt(weights[:, image, :, None])
        rows = differences.reshape(-1, n_pixels)
        scatters[person] += rows.T @ rows
    if not average:
        return scatters
    totals = np.bincount(people, weights.sum(axis=(0, 2), dtype=np.float64))
    return scatters / np.where(totals > 0, totals, 1)[:, None, None]


def margin_axes(between: np.ndarray, within: np.ndarray, alpha: float, shared: bool) -> np.ndarray:
    """(person, pixel, axis): eigenvectors of Sb - alpha Sw, the largest eigenvalue first."""
    margins = between - alpha * within
    axes = np.linalg.eigh(margins.mean(axis=0) if shared else margins)[1][..., ::-1]
    return np.broadcast_to(axes, margins.shape)
