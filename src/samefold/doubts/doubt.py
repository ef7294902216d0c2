"""A reason not to take a study's answer at its word."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["duplicates", "subject", "order", "give_away", "majority", "not_converged"]
LEAKS = ("duplicates", "subject", "order", "give_away")


@dataclass(frozen=True, kw_only=True)
class Doubt:
    kind: Kind
    dataset: str
    column: str | None = None
    text: str  # whole sentences without the dataset's name; settings stand in backticks

    @property
    def is_leak(self) -> bool:
        """Whether the scores may be inflated, so that no lead on this dataset is called real."""
        return self.kind in LEAKS
