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


def copies_note(n_copies: int) -> str:
    """Say that copies stay together, which leaves nothing to doubt."""
    rows = "1 row repeats" if n_copies == 1 else f"{n_copies:,} rows repeat"
    return f"{rows} an earlier row. Copies stay on one side of every split (`duplicates`)."
