from pathlib import Path

from pydantic import JsonValue

from samefold.datasets.store import load_dataset
from samefold.evaluation.division import load_division
from samefold.evaluation.inputs import make_input
from samefold.evaluation.splits import seed_of
from samefold.storage import save_arrays


def choose_universum(
    data: Path,
    splits: Path,
    views: list[str | int],
    scale: str | None,
    options: dict[str, JsonValue],
    seed: int,
    output: Path,
) -> None:
    """Store pairs of positions among each split's training rows, under `<repeat>/<fold>`."""
    dataset = load_dataset(data)
    scale, dataset = scale or dataset.default_scale, dataset.select_views(views)
    pairs = {
        f"{split.repeat}/{split.fold}": make_input(
            "universum", options, dataset.take(split.train), scale, seed_of(seed, split)
        )
        for split in load_division(splits).splits
    }
    save_arrays(output, pairs)
