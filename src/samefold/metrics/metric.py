"""What a metric declares: its function, what that needs, which way is better, and its format."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite, nan
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from numpy import ndarray as Array
else:
    Array = Any

MetricNeeds = Literal["labels", "scores", "probabilities", "model"]
Better = Literal["higher", "lower"]
Positive = int | None  # the positive class's position among two; None where there are more
# Words of a metric's name that its label has in capitals.
ACRONYMS = {"auc", "auroc", "auprc", "roc", "pr", "mcc", "f1", "f2", "ece", "eer", "tpr", "fpr"}


class Counts(NamedTuple):
    """The diagonal and margins of a confusion matrix, with classes along the last axis."""

    right: Array
    actual: Array
    called: Array

    def shares(self) -> "Counts":
        total = self.actual.sum(-1, keepdims=True)
        return Counts(self.right / total, self.actual / total, self.called / total)


@dataclass(frozen=True)
class Metric:
    """A metric has one of two functions, or neither if only its stored values are at hand.

    `of_counts(counts, positive)` keeps leading axes, and the counts may be weights.
    `of_rows(truth, output, positive)` takes class codes, and predicted codes or a column for each
    class. Both give NaN where the test rows lack a class that the metric is about.
    """

    name: str
    label: str  # as it stands inside a sentence
    needs: MetricNeeds = "labels"
    better: Better | None = "higher"  # None if undeclared: such a metric is shown but never ranks
    percent: bool = True
    digits: int | None = None  # decimals in tables
    bounds: tuple[float, float] = (0, 1)
    uses_positive: bool = False
    of_counts: Callable[[Counts, Positive], Array] | None = None
    of_rows: Callable[[Array, Array, Positive], float] | None = None

    def score(self, truth: Array, output: Array, n_classes: int, positive: Positive) -> float:
        if self.of_counts:
            return float(self.of_counts(count_classes(truth, output, n_classes), positive))
        return float(self.of_rows(truth, output, positive)) if self.of_rows else nan

    @property
    def direction(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if that is undeclared."""
        return {"higher": 1, "lower": -1, None: 0}[self.better]

    @property
    def can_tune(self) -> bool:
        return self.needs != "model" and self.better is not None

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    @property
    def heading(self) -> str:
        capitalised = self.label[:1].upper() + self.label[1:]
        return f"{capitalised} (%)" if self.percent else capitalised

    def number(self, value: float) -> str:
        """Format a stored value for a table."""
        if not isfinite(value):
            return "–"
        if self.digits is not None:
            precision = f".{self.digits}f"
        elif self.percent:
            precision = ".2f"
        else:
            precision = ".0f" if abs(value) >= 1000 else ".4g"
        return format(value * self.scale, f"z{precision}").replace("-", "−")

    def span(self, low: float, high: float) -> str:
        return f"{self.number(low)} to {self.number(high)}" if isfinite(low) else ""

    def level(self, value: float) -> str:
        return f"{self.number(value)}%" if self.percent else self.number(value)

    def gain(self, value: float) -> str:
        return f"{self.number(value)} points" if self.percent else self.number(value)


def undeclared_metric(name: str) -> Metric:
    label = " ".join(word.upper() if word in ACRONYMS else word for word in name.split("_"))
    return Metric(name, label, needs="model", better=None, percent=False, bounds=(-inf, inf))


def count_classes(truth: Array, predicted: Array, n_classes: int) -> Counts:
    import numpy as np

    return Counts(
        right=np.bincount(truth[truth == predicted], minlength=n_classes),
        actual=np.bincount(truth, minlength=n_classes),
        called=np.bincount(predicted, minlength=n_classes),
    )
