"""A paper's claims, as a study file states them."""

from typing import Annotated, Literal

from samefold.settings.base import OneOrMore, Section

Names = Annotated[list[str], OneOrMore]


class Claim(Section):
    """`method` and exactly one of: beats, best_on, beats_on, reaches, time_ratio."""

    text: str = ""
    method: str
    metric: str | None = None  # the study's, if unset
    datasets: Names = []  # all, if unset
    conditions: Names = []  # shell patterns; all, if unset
    against: Names = []  # rivals for best_on, beats_on and time_ratio
    beats: str | None = None
    by: float | None = None  # points; if unset, the claim is only that there is a gain
    best_on: int | None = None
    beats_on: int | None = None
    reaches: float | None = None  # per cent
    time_ratio: float | None = None  # at most this many times the rival's time
    time: Literal["fit", "predict"] = "fit"

    def named_methods(self) -> list[str]:
        return [self.method, *self.against, *([self.beats] if self.beats else [])]
