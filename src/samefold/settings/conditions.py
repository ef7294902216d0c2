"""The conditions over which a study fans out, and the seeds of its random choices."""

from dataclasses import dataclass, replace
from itertools import product

from samefold.hashing import derive_seed
from samefold.settings.studies import (
    Given,
    LeaveOneOut,
    Noise,
    PerClass,
    SplitSettings,
    StudySettings,
)

ALL_VIEWS: list[str | int] = ["all"]


@dataclass(frozen=True)
class Condition:
    noise: Noise
    train_size: float | None  # rows per class or, below 1, their share
    views: list[str | int]

    @property
    def name(self) -> str:
        level, size = self.noise.level, self.train_size
        parts = ["clean" if level is None else f"{self.noise.kind} {level:g}"]
        if self.noise.is_one_sided:
            parts[0] += f" on {self.noise.rows}"
        if size is not None:
            parts.append(f"train {size:g}" if size >= 1 else f"train {100 * size:g}%")
        if self.views != ALL_VIEWS:
            parts.append(f"views {self.views_name}")
        return ", ".join(parts)

    @property
    def views_name(self) -> str:
        return "+".join(map(str, self.views))

    def split(self, study: StudySettings) -> SplitSettings:
        """Return the study's split, at this condition's training size."""
        if self.train_size is None:
            return study.split
        return study.split.model_copy(update={"train": [self.train_size]})


@dataclass(frozen=True)
class Seeds:
    """The seeds for one dataset. They depend on names alone, and not on the order of work."""

    seed: int
    dataset: str  # its `seed_name`, or else its name

    @property
    def split(self) -> int:
        return derive_seed(self.seed, self.dataset, "split")

    def noise(self, noise: Noise) -> int:
        return derive_seed(self.seed, self.dataset, "noise", noise.kind, noise.level)

    def method(self, condition: Condition, method: str) -> int:
        return derive_seed(self.seed, self.dataset, condition.name, method)


def conditions_of(study: StudySettings) -> list[Condition]:
    sizes = dict.fromkeys(study.split.train) if isinstance(study.split, PerClass) else [None]
    return [
        Condition(noise, size, views)
        for noise, size, views in product(study.noise, sizes, study.views)
    ]


def conditions_by_fit(study: StudySettings) -> list[tuple[Condition, list[Condition]]]:
    """Pair each condition of training with those that differ from it in test rows at most."""
    served: dict[str, tuple[Condition, list[Condition]]] = {}
    for condition in conditions_of(study):
        fitted = condition
        if condition.noise.rows == "test":
            fitted = replace(condition, noise=Noise(kind="none"))
        served.setdefault(fitted.name, (fitted, []))[1].append(condition)
    return list(served.values())


def count_splits(study: StudySettings) -> int | None:
    """Return None where the data decide it."""
    if isinstance(study.split, LeaveOneOut | Given):
        return None
    return getattr(study.split, "repeats", 1) * getattr(study.split, "folds", 1)
