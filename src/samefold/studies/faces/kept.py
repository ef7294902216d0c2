"""What the figures need from a fit."""

from typing import Any

import numpy as np

from samefold.evaluation.fitting import Rows


def denoising_example(model: Any, train: Rows, test: Rows) -> dict[str, np.ndarray] | None:
    """From the first split: a test image before and after, and the blocks."""
    if test.repeat or test.fold or not (hasattr(model, "denoised_images") and model.denoise):
        return None
    darkest, span = model.pixel_range_
    return model.blocks_ | {
        "given": test.X[0].reshape(model.image_shape),
        "denoised": darkest + span * model.denoised_images(test.X[:1])[0],
    }
