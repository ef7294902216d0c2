"""The most that one line can do for two classes in the plane."""

import numpy as np

DEGREES = np.arange(181)


def best_cuts(points: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the accuracy of the best threshold along each of `DEGREES`."""
    return np.array([best_cut(points, classes, angle) for angle in np.radians(DEGREES)])


def best_cut(points: np.ndarray, classes: np.ndarray, angle: float) -> float:
    """The accuracy of the best threshold along one direction, with either class on either side."""
    ordered = classes[np.argsort(points @ [np.cos(angle), np.sin(angle)])]
    right = (ordered.sum() + np.cumsum(np.append(0, 1 - 2 * ordered))) / len(ordered)
    return float(max(right.max(), 1 - right.min()))
