"""The conditions over which a study fans out."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from samefold.settings.studies import Noise, PerClass, StudySettings


@dataclass(frozen=True)
class Condition:
    noise: Noise
    train_size: float | None  # rows per class or, below 1, their share
    views: list[str | int]

    @property
    def name(self) -> str:
        level, size = self.noise.level, self.train_size
        parts = ["clean" if level is None else f"{self.noise.kind} {level:g}"]
        if size is not None:
            parts.append(f"train {size:g}" if size >= 1 else f"train {100 * size:g}%")
        if self.views != ["all"]:
            parts.append(f"views {'+'.join(map(str, self.views))}")
        return ", ".join(parts)

    def describe(self) -> dict[str, Any]:
        return {
            "noise": self.noise.kind,
            "level": self.noise.level,
            "train_size": self.train_size,
            "views": "+".join(map(str, self.views)),
        }


def conditions_of(study: StudySettings) -> list[Condition]:
    sizes = dict.fromkeys(study.split.train) if isinstance(study.split, PerClass) else [None]
    return [Condition(*values) for values in product(study.noise, sizes, study.views)]


def count_splits(study: StudySettings) -> int:
    return getattr(study.split, "repeats", 1) * getattr(study.split, "folds", 1)
