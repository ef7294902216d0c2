"""What the figures need from a fit."""

from typing import Any

import numpy as np

from samefold.evaluation.fitting import Rows

N_FACES = 4


def denoising_example(model: Any, train: Rows, test: Rows) -> dict[str, np.ndarray] | None:
    """From the first split: a few people's test images before and after, and the blocks."""
    if test.repeat or test.fold or not (hasattr(model, "denoised_images") and model.denoise):
        return None
    rows = np.unique(test.y, return_index=True)[1][:N_FACES]
    darkest, span = model.pixel_range_
    return model.blocks_ | {
        "given": test.X[rows].reshape(-1, *model.image_shape),
        "denoised": darkest + span * model.denoised_images(test.X[rows]),
    }
