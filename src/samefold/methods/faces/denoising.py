"""Stage 1: a robust projection of patches, applied to whole images as one convolution."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, sparse

from samefold.features.matrices import batches, squared_distances
from samefold.methods.faces.neighbours import heat, neighbour_graph

PATCH_SIDE = 6
N_PATCHES = 1500
N_NEIGHBOURS = 5
GRAPH_WEIGHT = 0.1
REWEIGHTINGS = 10
SMOOTHING = 1e-6
CLIPPINGS = 5
CLIP_AT = 1.5 * 1.4826  # 1.5 standard deviations, in median absolute residuals
BATCH_PIXELS = 2**16


def learn_kernel(images: np.ndarray, rank: int, rng: np.random.RandomState) -> np.ndarray:
    patches = sample_patches(images, rng)
    roughness = graph_roughness(patches)
    weights = np.full(len(patches), 0.5)
    for _ in range(REWEIGHTINGS):
        projection, weights = reweight(patches, roughness, weights, rank)
    return averaging_kernel(projection)


def sample_patches(images: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """Rows without their means, scaled to a mean norm of one."""
    side = min(PATCH_SIDE, *images.shape[1:])
    windows = sliding_window_view(images, (side, side), axis=(1, 2))[:, ::2, ::2]
    total = int(np.prod(windows.shape[:3]))
    chosen = np.random.default_rng(rng.randint(2**31)).choice(total, min(total, N_PATCHES), False)
    patches = windows[np.unravel_index(chosen, windows.shape[:3])].reshape(-1, side**2)
    patches = patches - patches.mean(axis=1, keepdims=True, dtype=np.float64)
    return patches / (np.linalg.norm(patches, axis=1).mean() or 1)


def graph_roughness(patches: np.ndarray) -> np.ndarray:
    """X'LX, for the normalised Laplacian L of the patches' neighbour graph."""
    single = patches.astype(np.float32)
    distances = squared_distances(single, single)
    links = np.divmod(np.flatnonzero(neighbour_graph(distances, N_NEIGHBOURS)), len(patches))
    lengths = distances[links].astype(np.float64)
    weights = heat(lengths, lengths.sum() / max(len(lengths), 1))
    graph = sparse.csr_array((weights, links), shape=distances.shape)
    scaled = patches / np.sqrt(np.maximum(graph.sum(axis=1), 1e-300))[:, None]
    return patches.T @ patches - scaled.T @ (graph @ scaled)


def reweight(
    patches: np.ndarray, roughness: np.ndarray, weights: np.ndarray, rank: int
) -> tuple[np.ndarray, np.ndarray]:
    """One descent step on sum |x - PP'x| + GRAPH_WEIGHT trace(P'X'LXP): P, and new weights."""
    criterion = (patches.T * weights) @ patches - GRAPH_WEIGHT * roughness
    # The constant patch joins the projection later, so it must not be chosen here.
    criterion -= (1 + np.abs(criterion).sum()) / len(criterion)
    projection = np.linalg.eigh(criterion)[1][:, :0:-1][:, :rank]
    residuals = patches - patches @ projection @ projection.T
    return projection, 0.5 / np.sqrt((residuals**2).sum(axis=1) + SMOOTHING)


def averaging_kernel(projection: np.ndarray) -> np.ndarray:
    """The convolution that projects every patch, keeps its mean, and averages the overlaps."""
    area = len(projection)
    side = round(area**0.5)
    onto = (projection @ projection.T + 1 / area).reshape(side, side, side, side)
    kernel = np.zeros((2 * side - 1, 2 * side - 1))
    for row, column in np.ndindex(side, side):
        kernel[side - 1 - row :, side - 1 - column :][:side, :side] += onto[row, column]
    return kernel / area


def denoise(images: np.ndarray, kernel: np.ndarray, clip: bool = True) -> np.ndarray:
    """Filter each image. `clip` pulls in the pixels far from the result, and filters again."""
    smooth = Convolution(kernel, images.shape[1:])
    denoised = np.empty_like(images)
    for batch in batches(len(images), BATCH_PIXELS // images[0].size):
        noisy = images[batch]
        filtered = smooth(noisy)
        for _ in range(CLIPPINGS if clip else 0):
            residuals = noisy - filtered
            limit = CLIP_AT * _medians(np.abs(residuals))
            filtered = smooth(filtered + np.minimum(np.maximum(residuals, -limit), limit))
        denoised[batch] = filtered
    return denoised


class Convolution:
    """Of float32 images of one shape, with reflected borders."""

    def __init__(self, kernel: np.ndarray, shape: tuple[int, ...]) -> None:
        self.shape, self.reach = shape, len(kernel) // 2
        padded = [fft.next_fast_len(n + 2 * self.reach, real=True) for n in shape]
        self.rows, self.columns = (
            np.pad(np.arange(n), (self.reach, total - n - self.reach), mode="symmetric")
            for n, total in zip(shape, padded, strict=True)
        )
        self.spectrum = fft.rfft2(kernel.astype(np.float32), padded)

    def __call__(self, images: np.ndarray) -> np.ndarray:
        padded = images.take(self.columns, axis=2).take(self.rows, axis=1)
        result = fft.irfft2(fft.rfft2(padded) * self.spectrum, padded.shape[1:], overwrite_x=True)
        return result[:, 2 * self.reach :, 2 * self.reach :][:, : self.shape[0], : self.shape[1]]


def _medians(images: np.ndarray) -> np.ndarray:
    """Sorting is vectorised, and several times faster than `np.median`."""
    ordered = np.sort(images.reshape(len(images), -1))
    size = ordered.shape[1]
    return (ordered[:, (size - 1) // 2] + ordered[:, size // 2])[:, None, None] / 2
