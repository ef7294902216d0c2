from pathlib import Path
from typing import Any

from samefold.datasets.store import load_dataset
from samefold.importing import resolve
from samefold.storage import save_arrays


def cut_image_blocks(data: str, declared: dict[str, Any], output: str) -> None:
    """Without images there is no geometry: the fits say so, and the other methods go on."""
    shape = load_dataset(Path(data)).as_square_images().image_shape
    try:
        geometry = resolve(declared["function"])(shape, **declared["options"])
    except ValueError:
        geometry = {}
    save_arrays(Path(output), geometry)
