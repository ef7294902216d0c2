"""Where an image is cut into blocks, and which blocks may be compared."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np

from samefold.errors import InputError

Geometry = dict[str, np.ndarray]

BLOCK_SIDE = 8  # larger blocks are averaged down to this
BLOCKS_PER_IMAGE = 30  # by area, at the default block size
FEW_BLOCKS = 24  # by area; in such an image one pixel is already a large shift
WINDOW = 0.75
OUTSIDE = -1  # pads a window that the image's border cuts short


def block_geometry(
    image_shape: Sequence[int] | None,
    block_size: int | None = None,
    overlap: bool = True,
    window: float | None = WINDOW,
) -> Geometry:
    """The blocks of every image of this shape.

    block_size: a block's side in pixels. By default it covers a thirtieth of the image, and is
        at least 8. The image is shrunk so that no block has more than 8×8 pixels.
    overlap: cut queries every half block and the gallery every quarter, or both side by side.
    window: how far apart two blocks may lie and be compared, in block sides. None: any distance.

    In an image with room for fewer than 24 blocks, an overlapping gallery is cut at every pixel,
    and the window is an eighth narrower.

    The result holds
        image_shape, working_shape: (height, width) before and after shrinking;
        query_pixels, gallery_pixels: each block's pixels in the flattened, shrunken image;
        query_windows, gallery_windows: the blocks of either kind near each query block.
    """
    original = np.array(checked_shape(image_shape)[:2])
    if not (block_size is None or (isinstance(block_size, Integral) and block_size >= 2)):
        raise InputError(f"block_size must be a whole number from 2, or None, not {block_size!r}")
    if not (window is None or (isinstance(window, Real) and window >= 0)):
        raise InputError(f"window must be at least 0, or None, not {window!r}")
    fitting = min(np.sqrt(original.prod() / BLOCKS_PER_IMAGE), original.min())
    size = block_size or max(BLOCK_SIDE, fitting)
    if original.min() < size:
        raise InputError(
            f"an image of {original[0]}×{original[1]} pixels is smaller than a block of "
            f"{size}×{size}; lower block_size"
        )

    side = int(min(size, BLOCK_SIDE))
    shape = np.round(original * side / size).astype(int)
    query_step, gallery_step = (side // 2, max(side // 4, 1)) if overlap else (side, side)
    reach = np.inf if window is None else window * side
    if overlap and shape.prod() < FEW_BLOCKS * side**2:
        gallery_step, reach = 1, reach * 7 / 8
    # The grid is centred, and the gallery's passes through the queries'.
    margins = (shape - side) % query_step // 2
    queries, gallery = (
        [np.arange(m % step, n - side + 1, step) for n, m in zip(shape, margins, strict=True)]
        for step in (query_step, gallery_step)
    )
    return {
        "image_shape": original,
        "working_shape": shape,
        "query_pixels": _pixels(queries, side, shape[1]),
        "gallery_pixels": _pixels(gallery, side, shape[1]),
        "query_windows": _windows(queries, queries, reach),
        "gallery_windows": _windows(queries, gallery, reach),
    }


def checked_shape(image_shape: Sequence[int] | None, n_columns: int | None = None) -> list[int]:
    """[height, width, channels] of images that are flattened into rows of `n_columns`."""
    if image_shape is None:
        raise InputError(
            "not applicable: this method needs images. If the rows are images, "
            "set image_shape to their (height, width)"
        )
    shape = list(image_shape) if np.ndim(image_shape) == 1 else []
    if len(shape) not in (2, 3) or not all(isinstance(n, Integral) and n > 0 for n in shape):
        raise InputError(
            f"image_shape must be (height, width) or (height, width, channels), not {image_shape!r}"
        )
    if n_columns is not None and np.prod(shape) != n_columns:
        raise InputError(
            f"image_shape {'×'.join(map(str, shape))} makes {np.prod(shape)} values, "
            f"and X has {n_columns} columns"
        )
    return [*shape, 1][:3]


def cut_blocks(images: np.ndarray, pixels: np.ndarray, centre: bool = True) -> np.ndarray:
    """(block, image, pixel) from (image, height, width); `centre` removes each block's mean."""
    area = pixels.shape[1]
    blocks = images.reshape(len(images), -1).take(pixels, axis=1)
    if centre:
        blocks -= blocks @ np.full((area, 1), 1 / area, blocks.dtype)  # faster than `mean`
    return blocks.transpose(1, 0, 2)


def _pixels(corners: list[np.ndarray], side: int, width: int) -> np.ndarray:
    first = np.add.outer(corners[0] * width, corners[1])
    within = np.add.outer(np.arange(side) * width, np.arange(side))
    return np.add.outer(first.ravel(), within.ravel())


def _windows(centres: list[np.ndarray], others: list[np.ndarray], reach: float) -> np.ndarray:
    rows, columns = (
        [np.flatnonzero(abs(along - centre) <= reach) for centre in own]
        for own, along in zip(centres, others, strict=True)
    )
    near = [np.add.outer(r * len(others[1]), c).ravel() for r in rows for c in columns]
    windows = np.full((len(near), max(map(len, near))), OUTSIDE)
    for padded, members in zip(windows, near, strict=True):
        padded[: len(members)] = members
    return windows
