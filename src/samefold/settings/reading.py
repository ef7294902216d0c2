"""Settings that say how a file is read."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, StrictInt

from samefold.settings.base import LocalPath, OneOrMore, Section

Column = StrictInt | str


class ReadSettings(Section):
    """How to read a file. `datasets.readers.ReadOptions` receives these."""

    label: Column | None = None
    label_file: LocalPath | None = None
    groups: Column | None = None
    order: Column | None = None  # or rows, or none
    test: LocalPath | None = None
    drop: Annotated[list[Column], OneOrMore] = []
    keep: Annotated[list[Column], OneOrMore] = []
    categorical: Annotated[list[Column], OneOrMore] = []
    missing: Annotated[list[StrictInt | float | str], OneOrMore] = []
    drop_unlabelled: bool = False
    header: bool | None = None
    skip_rows: NonNegativeInt = 0
    separator: Annotated[str, Field(pattern=r"^(tab|space|[^\r\n\"])$")] | None = None
    decimal: Literal["point", "comma"] | None = None
    encoding: str | None = None
    sheet: str | None = None
    variables: Annotated[list[str], OneOrMore] = []
    samples_in: Literal["rows", "columns"] | None = None
    image_shape: tuple[PositiveInt, PositiveInt] | Literal[False] | None = None
    resize: tuple[PositiveInt, PositiveInt] | None = None
    colour: bool = False
