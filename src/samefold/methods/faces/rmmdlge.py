"""Robust multi-manifold discriminant local graph embedding. The formulas are reconstructed."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError
from samefold.features.blocks import WINDOW, Geometry, block_geometry, checked_shape, cut_blocks
from samefold.features.matrices import batches
from samefold.features.parameters import require_between, require_count, require_positive
from samefold.features.resize import resize_image
from samefold.limits import require_memory
from samefold.methods.faces import denoising, manifolds
from samefold.methods.faces.dimensions import share_fits
from samefold.methods.faces.matching import manifold_distance, size_advantage
from samefold.methods.labels import encode_labels, relative_leads
from samefold.methods.outputs import Needs

QUERY_BLOCKS_PER_BATCH = 2**15
MILD_SHRINKING = 2
N_PROBES = 16


class RMMDLGE(ClassifierMixin, BaseEstimator):
    """Denoise, cut into blocks, project for each person, and choose the nearest manifold.

    The defaults give Samefold's variant. The method `rmmdlge_paper` turns its additions off.

    Parameters
    ----------
    image_shape : (height, width) of the images in the rows of X. With a third number, the
        channels are averaged to grey.
    denoise : whether stage 1 runs. Without it, this is MLGE/MMC.
    denoise_rank : how many patch patterns the denoiser keeps, besides the mean.
    clip : let the denoiser pull in outlying pixels.
    log_offset : blocks are cut from log(pixel + log_offset), with training pixels in [0, 1], so
        that a change of lighting adds to a block instead of scaling it. None takes no logarithm.
    block_size, overlap, window : the blocks; see `samefold.features.blocks.block_geometry`.
    centre : remove each block's mean.
    n_between, n_within : links from each block to other people, and to its own person.
    alpha : the weight of the within-person scatter in the margin, where both scatters are means
        over their links. With None they are plain sums, and have no weight.
    n_components : dimensions of each projection; at most a block's pixels are used.
    shared : one projection for everybody, instead of one for each person.
    n_matches : 1 measures a block's distance to the nearest gallery block; more, the error of
        rebuilding it from that many.
    balance : divide each person's distances by `scales_`, which are otherwise 1.
    random_state : seeds the denoiser's sample of patches.

    Attributes
    ----------
    blocks_ : the geometry in use.
    kernel_ : the denoising convolution, or None.
    components_ : (n_classes, n_components, pixels of a block), with orthonormal rows.
    scales_ : each class's distances are divided by this.
    gallery_ : for each class, its projected blocks as (position, image, component).

    >>> X = np.random.default_rng(0).random((3, 16 * 16))
    >>> RMMDLGE(image_shape=(16, 16)).fit(X, list("abc")).predict(X[1:]).tolist()
    ['b', 'c']
    """

    # What models that were saved without these parameters do.
    clip: bool = True
    log_offset: float | None = None
    balance: bool = True

    def __init__(
        self,
        image_shape: Sequence[int] | None = None,
        *,
        denoise: bool = True,
        denoise_rank: int = 5,
        clip: bool = True,
        log_offset: float | None = 0.1,
        block_size: int | None = None,
        overlap: bool = True,
        window: float | None = WINDOW,
        centre: bool = True,
        n_between: int = 15,
        n_within: int = 5,
        alpha: float | None = 0.25,
        n_components: int = 10,
        shared: bool = False,
        n_matches: int = 1,
        balance: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.image_shape = image_shape
        self.denoise = denoise
        self.denoise_rank = denoise_rank
        self.clip = clip
        self.log_offset = log_offset
        self.block_size = block_size
        self.overlap = overlap
        self.window = window
        self.centre = centre
        self.n_between = n_between
        self.n_within = n_within
        self.alpha = alpha
        self.n_components = n_components
        self.shared = shared
        self.n_matches = n_matches
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Any, y: Any, blocks: Geometry | None = None) -> Self:
        """`blocks` is a ready geometry. Setting block_size, overlap or window overrules it."""
        for name in ("denoise_rank", "n_between", "n_within", "n_components", "n_matches"):
            require_count(**{name: getattr(self, name)})
        if self.alpha is not None:
            require_between(0, np.inf, alpha=self.alpha)
        if self.log_offset is not None:
            require_positive(log_offset=self.log_offset)
        X, y = validate_data(self, X, y)
        self.classes_, people = encode_labels(y)
        self.blocks_ = self._geometry(blocks)
        require_memory(12 * len(X) * self.blocks_["query_pixels"].size, "cutting all the blocks")

        darkest, brightest = float(X.min()), float(X.max())
        self.pixel_range_ = np.array([darkest, brightest - darkest or 1])
        order = np.argsort(people, kind="stable")
        images, people = self._grey_images(X)[order], people[order]
        self.kernel_ = None
        if self.denoise:
            rng = check_random_state(self.random_state)
            self.kernel_ = denoising.learn_kernel(images, self.denoise_rank, rng)
        images = self._finish_images(images)

        self._learn_projections(images, people)
        by_person = np.split(images, np.cumsum(np.bincount(people))[:-1])
        self.gallery_ = [
            self._cut(own, "gallery_pixels") @ components.T
            for own, components in zip(by_person, self.components_, strict=True)
        ]
        probes = np.unique(np.linspace(0, len(people) - 1, N_PROBES).astype(int))
        self.probe_images_, self.probe_people_ = images[probes], people[probes]
        self.scales_ = self._scales(self.n_components)
        return self

    def denoised_images(self, X: Any) -> np.ndarray:
        """(n_rows, height, width): the images after stage 1, with training pixels in [0, 1]."""
        check_is_fitted(self)
        return self._finish_images(self._grey_images(validate_data(self, X, reset=False)))

    def manifold_distances(self, X: Any) -> np.ndarray:
        """(n_rows, n_classes): how far each image lies from each person's manifold."""
        return self._distances(self.denoised_images(X), self.components_.shape[1]) / self.scales_

    def decision_function(self, X: Any) -> np.ndarray:
        """From -1 to 1: how much nearer each person's manifold is than any other."""
        distances = self.manifold_distances(X)
        return relative_leads(distances, distances.argmin(axis=1))

    def predict(self, X: Any) -> np.ndarray:
        nearest = self.manifold_distances(X).argmin(axis=1)
        return self.classes_[nearest]

    def predict_grid(
        self,
        X: Any,
        y: Any,
        X_test: Any,
        settings: list[dict[str, Any]],
        needs: Needs = "labels",
        **fit_keywords: Any,
    ) -> list[np.ndarray]:
        """Each setting's output. Those that differ only in n_components share one fit."""
        return share_fits(self, X, y, X_test, settings, needs, fit_keywords)

    def decisions_by_dimension(self, X: Any, dimensions: Sequence[int]) -> list[np.ndarray]:
        """The decisions from only the leading components, for each number of them."""
        images = self.denoised_images(X)
        distances = (self._distances(images, d) / self._scales(d) for d in dimensions)
        return [relative_leads(table, table.argmin(axis=1)) for table in distances]

    def _geometry(self, given: Geometry | None) -> Geometry:
        height, width, _ = checked_shape(self.image_shape, self.n_features_in_)
        options = (self.block_size, self.overlap, self.window)
        if not given or options != (None, True, WINDOW):
            return block_geometry(self.image_shape, *options)
        if given["image_shape"].tolist() != [height, width]:
            raise InputError(f"the blocks were not cut for an image_shape of {height}×{width}")
        return given

    def _grey_images(self, X: np.ndarray) -> np.ndarray:
        """In units of the training pixels' range, at the size at which they are denoised."""
        height, width, channels = checked_shape(self.image_shape, X.shape[1])
        darkest, span = self.pixel_range_
        shape = tuple(self.blocks_["working_shape"])
        # Mild shrinking smears impulse noise without averaging it away, so it waits.
        if height <= MILD_SHRINKING * shape[0]:
            shape = (height, width)
        parts = []
        for rows in batches(len(X), denoising.BATCH_PIXELS // X.shape[1]):
            grey = X[rows].reshape(-1, height, width, channels).mean(axis=3, dtype=np.float64)
            parts.append(_resized(((grey - darkest) / span).astype(np.float32), shape))
        return np.concatenate(parts)

    def _finish_images(self, images: np.ndarray) -> np.ndarray:
        if self.kernel_ is not None:
            images = denoising.denoise(images, self.kernel_, self.clip)
        return _resized(images, self.blocks_["working_shape"])

    def _cut(self, images: np.ndarray, grid: str) -> np.ndarray:
        """(position, image, pixel): the blocks of one of the geometry's two grids."""
        if self.log_offset is not None:
            # Mirrored about zero, for pixels darker than any in training.
            images = np.copysign(np.log1p(np.abs(images) / np.float32(self.log_offset)), images)
        return cut_blocks(images, self.blocks_[grid], self.centre)

    def _learn_projections(self, images: np.ndarray, people: np.ndarray) -> None:
        blocks = self._cut(images, "query_pixels").copy()
        windows = self.blocks_["query_windows"]
        # A person with one image has no second block at the same position.
        if np.median(np.bincount(people)) > 1 and self.window is not None:
            windows = np.arange(len(blocks))[:, None]
        links = manifolds.link_blocks(blocks, people, windows, self.n_between, self.n_within)
        width = manifolds.mean_squared_length(links[0])
        between, within = (
            manifolds.link_scatters(blocks, people, kind, width, average=self.alpha is not None)
            for kind in links
        )
        alpha = 1 if self.alpha is None else self.alpha
        axes = manifolds.margin_axes(between, within, alpha, self.shared)
        axes = axes[:, :, : self.n_components]
        self.components_ = np.ascontiguousarray(axes.transpose(0, 2, 1), np.float32)
        self.spreads_ = (between.mean(axis=0) @ axes * axes).sum(axis=1)

    def _queries(self, images: np.ndarray) -> np.ndarray:
        """(position, pixel, image)."""
        return self._cut(images, "query_pixels").transpose(0, 2, 1).copy()

    def _distances(self, images: np.ndarray, dimension: int) -> np.ndarray:
        """Before division by each person's scale."""
        windows = self.blocks_["gallery_windows"]
        distances = np.empty((len(images), len(self.classes_)))
        step = int(np.clip(QUERY_BLOCKS_PER_BATCH // len(windows), 1, 512))
        for batch in batches(len(images), step):
            queries = self._queries(images[batch])
            for person, gallery in enumerate(self.gallery_):
                projected = self.components_[person, :dimension] @ queries
                distances[batch, person] = manifold_distance(
                    projected, gallery[..., :dimension], windows, self.n_matches
                )
        return distances

    def _scales(self, dimension: int) -> np.ndarray:
        """What makes people's distances comparable.

        Without it, a projection that holds little variation attracts every query, and so does
        a person with more images than others.
        """
        if not self.balance:
            return np.ones(len(self.classes_))
        spreads = self.spreads_[:, :dimension].sum(axis=1)
        scales = np.sqrt(np.where(spreads > 0, spreads, 1))
        fewest = min(gallery.shape[1] for gallery in self.gallery_)
        probes, windows = self._queries(self.probe_images_), self.blocks_["gallery_windows"]
        for person, gallery in enumerate(self.gallery_):
            if gallery.shape[1] > fewest:
                projected = self.components_[person, :dimension] @ probes
                strangers = projected[..., self.probe_people_ != person]
                scales[person] *= size_advantage(
                    strangers, gallery[..., :dimension], windows, self.n_matches, fewest
                )
        return scales


def _resized(images: np.ndarray, shape: Any) -> np.ndarray:
    if images.shape[1:] == tuple(shape):
        return images
    return np.stack([resize_image(image, shape) for image in images])
