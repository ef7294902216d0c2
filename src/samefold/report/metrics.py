"""How each of a study's metrics is named, scaled and ranked."""

import re
from dataclasses import dataclass
from math import isfinite

from samefold.evaluation.merging import USUAL
from samefold.report.results import StudyResults

SHARE_WORDS = re.compile(r"accuracy|error|precision|recall|sensitivity|specificity|share|f1|auc")
LOSS_WORDS = re.compile(r"(^|_)(error|loss)(_|$)")


@dataclass(frozen=True)
class Metric:
    name: str
    percent: bool = True
    direction: int = 1  # 1 if higher is better, -1 if lower is, 0 if nothing says which

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    @property
    def words(self) -> str:
        return "macro F1" if self.name == "macro_f1" else self.name.replace("_", " ")

    @property
    def heading(self) -> str:
        return self.words[:1].upper() + self.words[1:] + " (%)" * self.percent

    def number(self, value: float) -> str:
        """A stored value as tables show it."""
        if not isfinite(value):
            return "–"
        digits = ".2f" if self.percent else ".0f" if abs(value) >= 1000 else ".4g"
        return format(value * self.scale, f"z{digits}").replace("-", "−")

    def span(self, low: float, high: float) -> str:
        return f"{self.number(low)} to {self.number(high)}" if isfinite(low) else ""

    def level(self, value: float) -> str:
        return self.number(value) + "%" * self.percent

    def gain(self, value: float) -> str:
        return self.number(value) + " points" * self.percent


def metrics_of(results: StudyResults) -> dict[str, Metric]:
    """The study's chosen metric comes first; accuracy does if no fit gave that one."""
    names = results.description["metrics"]
    ordered = sorted(names, key=lambda name: name != results.settings["metric"])
    return {name: Metric(name) if name in USUAL else _own(results, name) for name in ordered}


def _own(results: StudyResults, name: str) -> Metric:
    chosen = results.settings["metric"]
    claims = [c for c in results.settings["claims"] if (c["metric"] or chosen) == name]
    in_points = any(claim["by"] or claim["reaches"] is not None for claim in claims)
    fractions = results.scores[name].dropna().between(0, 1).all()
    percent = bool(fractions and (in_points or SHARE_WORDS.search(name)))
    if LOSS_WORDS.search(name) or any(claim["lower_is_better"] for claim in claims):
        return Metric(name, percent, -1)
    return Metric(name, percent, int(name == chosen or bool(claims) or "accuracy" in name))
