from pathlib import Path
from typing import Any

from samefold.datasets.store import load_dataset
from samefold.evaluation.inputs import make_input
from samefold.evaluation.splits import load_splits, seed_of
from samefold.storage import save_arrays


def choose_universum(
    data: str,
    splits: str,
    views: list[str | int],
    scale: str | None,
    declared: dict[str, Any],
    seed: int,
    output: str,
) -> None:
    """Pairs of positions among each split's training rows, under `<repeat>/<fold>`."""
    dataset = load_dataset(Path(data))
    scale, dataset = scale or dataset.default_scale, dataset.select_views(views)
    pairs = {
        f"{split.repeat}/{split.fold}": make_input(
            "universum", declared, dataset.take(split.train), scale, seed_of(seed, split)
        )
        for split in load_splits(Path(splits))
    }
    save_arrays(Path(output), pairs)
