from pathlib import Path

from pydantic import JsonValue

from samefold.datasets.store import load_dataset
from samefold.settings.fits import INPUT_FUNCTIONS
from samefold.storage import save_arrays


def cut_image_blocks(data: Path, options: dict[str, JsonValue], output: Path) -> None:
    """Without images there is no geometry: the fits say so, and the other methods go on."""
    shape = load_dataset(data).as_square_images().image_shape
    try:
        geometry = INPUT_FUNCTIONS["blocks"].load()(shape, **options)
    except ValueError:
        geometry = {}
    save_arrays(output, geometry)
