"""How each of a study's metrics is named, scaled and ranked."""

from dataclasses import dataclass
from math import isfinite

from samefold.evaluation.merging import USUAL
from samefold.report.results import StudyResults

# Words in the name of a study's own metric that show what kind it is.
GOOD_SHARES = {"accuracy", "precision", "recall", "sensitivity", "specificity", "f1", "auc"}
SHARES = GOOD_SHARES | {"rate", "share"}
LOSSES = {"error", "loss"}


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
    words = set(name.lower().split("_"))
    percent = bool(fractions and (in_points or words & SHARES))
    if words & LOSSES or any(claim["lower_is_better"] for claim in claims):
        return Metric(name, percent, -1)
    return Metric(name, percent, int(bool(name == chosen or claims or words & GOOD_SHARES)))
