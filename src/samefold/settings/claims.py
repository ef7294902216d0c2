"""A paper's claims, as a study file states them."""

from typing import Annotated, Literal, Self

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from samefold.settings.base import OneOrMore, Section

Names = Annotated[list[str], OneOrMore]
KINDS = ("beats", "best_on", "beats_on", "reaches", "equals", "steadier_than", "time_ratio")


class Claim(Section):
    """`method` and exactly one of the keys in KINDS."""

    text: str = ""
    method: str
    metric: str | None = None  # the study's, if unset
    lower_is_better: bool = False
    datasets: Names = []  # all, if unset
    conditions: Names = []  # shell patterns; all, if unset
    against: Names = []  # rivals for best_on (all, if unset), beats_on and time_ratio
    beats: Names | None = None  # of several, the strongest on each dataset
    by: PositiveFloat | None = None  # points; if unset, the claim is only that there is a gain
    more_than_in: Names = []  # conditions whose gain is taken from that in `conditions`
    best_on: PositiveInt | None = None
    beats_on: PositiveInt | None = None
    reaches: float | None = None  # per cent
    equals: float | None = None  # a count, such as the number of clusters
    within: NonNegativeFloat = 0
    steadier_than: str | None = None  # a method whose score varies more over splits
    time_ratio: PositiveFloat | None = None  # at most this many times the rival's time
    time: Literal["fit", "predict"] = "fit"
    not_comparable: str = ""  # the reason to show the measured value without a verdict
    beside: Names = []  # metrics whose median and largest value the note gives
    variant: str | None = None  # another form of `method`, which the note judges beside it
    ours: bool = False  # a control or second reading that the paper does not claim

    @model_validator(mode="after")
    def _check(self) -> Self:
        kinds = [kind for kind in KINDS if getattr(self, kind) not in (None, [])]
        if len(kinds) != 1:
            raise ValueError(f"give exactly one of {', '.join(KINDS)}")
        kind = kinds[0]
        if self.by is not None and kind != "beats":
            raise ValueError("`by` goes with `beats`")
        if self.more_than_in and not (self.beats and self.conditions):
            raise ValueError("`more_than_in` goes with `beats` and `conditions`")
        if self.within and kind != "equals":
            raise ValueError("`within` goes with `equals`")
        if self.against and kind not in ("best_on", "beats_on", "time_ratio"):
            raise ValueError(f"`against` does not go with `{kind}`")
        if not self.against and kind in ("beats_on", "time_ratio"):
            raise ValueError(f"`{kind}` needs `against`")
        if self.method in self.named_methods()[1:]:
            raise ValueError(f"'{self.method}' is compared with itself")
        if self.variant in self.rivals():
            raise ValueError(f"'{self.variant}' is compared with itself")
        if self.datasets and (self.best_on or self.beats_on or 0) > len(self.datasets):
            raise ValueError(f"`{kind}` exceeds the {len(self.datasets)} datasets listed")
        return self

    def rivals(self) -> list[str]:
        return [self.steadier_than] if self.steadier_than else self.beats or self.against

    def named_methods(self) -> list[str]:
        return [self.method, *self.rivals(), *filter(None, [self.variant])]
