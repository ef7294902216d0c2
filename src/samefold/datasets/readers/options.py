"""What a user can tell a reader."""

from collections.abc import Sequence
from dataclasses import dataclass

Column = str | int


@dataclass(frozen=True)
class ReadOptions:
    """The fields of `settings.data.ReadSettings`, and what the workflow adds."""

    label: Column | None = None
    groups: Column | None = None
    drop: Sequence[Column] = ()
    image_shape: Sequence[int] | bool | None = None
    resize: Sequence[int] | None = None
    colour: bool = False
    extras: Sequence[Column] = ()  # columns for `Dataset.extras`, under `str(column)`
