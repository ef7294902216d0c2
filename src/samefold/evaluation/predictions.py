"""What a classifier said of test rows: labels and, where it has them, scores and probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from samefold.metrics.metric import Metric, MetricNeeds, Positive


class MissingOutput(Exception):
    """A method does not give what a metric needs."""

    @classmethod
    def of(cls, needs: MetricNeeds) -> "MissingOutput":
        wanted = "decision scores or probabilities" if needs == "scores" else needs
        return cls(f"the method gave no {wanted}")


@dataclass(frozen=True)
class Predictions:
    """An entry for each tested row, of one split or of many. Classes are codes."""

    repeat: np.ndarray
    fold: np.ndarray
    row: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    # These have a column for each class, and NaN for a split whose fit gave none.
    scores: np.ndarray | None = None
    probabilities: np.ndarray | None = None

    def output(self, needs: MetricNeeds) -> np.ndarray:
        """Return what a metric needs, choosing as `methods.outputs.output_of` does."""
        if needs == "labels":
            return self.predicted
        candidates = [self.probabilities]
        if needs == "scores" and self.scores is not None:
            position = 0 if self.scores.shape[1] == 2 else 1
            candidates.insert(position, self.scores)
        for candidate in candidates:
            if candidate is not None and not np.isnan(candidate).any():
                return candidate
        raise MissingOutput.of(needs)

    def score(self, metric: Metric, n_classes: int, positive: Positive) -> float:
        return metric.score(self.truth, self.output(metric.needs), n_classes, positive)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: array for name, array in vars(self).items() if array is not None}

    def take(self, index: np.ndarray | slice) -> "Predictions":
        return Predictions(**{name: array[index] for name, array in self.arrays().items()})

    def split_numbers(self) -> np.ndarray:
        """Number each entry's split, from 0."""
        changes = (np.diff(self.repeat, prepend=-1) != 0) | (np.diff(self.fold, prepend=-1) != 0)
        return changes.cumsum() - 1

    def by_split(self) -> Iterator["Predictions"]:
        starts = np.flatnonzero(np.diff(self.split_numbers(), prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(self.row)], strict=False):
            yield self.take(slice(start, stop))


ARRAY_NAMES = tuple(field.name for field in fields(Predictions))


def join_predictions(parts: Sequence[Predictions]) -> Predictions:
    if not parts:
        none = np.empty(0, np.int32)
        return Predictions(repeat=none, fold=none, row=none, truth=none, predicted=none)
    examples = {name: array for part in parts for name, array in part.arrays().items()}
    joined = {}
    for name, example in examples.items():
        pieces = [getattr(part, name) for part in parts]
        joined[name] = np.concatenate(
            [
                np.full((len(part.row), example.shape[1]), np.nan) if piece is None else piece
                for part, piece in zip(parts, pieces, strict=True)
            ]
        )
    return Predictions(**joined)
