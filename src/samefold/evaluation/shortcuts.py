"""Work that the settings of scikit-learn's own estimators can share, for the same outputs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from samefold.datasets.dataset import Matrix
from samefold.evaluation.estimators import checked_codes, checked_columns, predict_output
from samefold.evaluation.recipe import Setting
from samefold.methods.outputs import as_columns
from samefold.metrics.metric import MetricNeeds

MOST_ROWS_FOR_KERNEL = 4_000  # 128 MB, about libsvm's own cache

Build = Callable[[Setting], Any]
Outputs = Iterator[tuple[int, np.ndarray]]  # each with its setting's position


@dataclass(frozen=True)
class Rows:
    X: Matrix
    y: np.ndarray
    X_test: Matrix
    needs: MetricNeeds
    n_classes: int


def shared_outputs(template: Any, settings: list[Setting], build: Build, rows: Rows) -> Outputs:
    """Yield the outputs of those settings that have a shortcut, which may be none."""
    name = _scikit_learn_class(template)
    if name not in SHORTCUTS:
        return
    parameter, shortcut = SHORTCUTS[name]
    paths = defaultdict(list)  # settings that differ in `parameter` alone
    for position, setting in enumerate(settings):
        others = tuple((key, id(value)) for key, value in setting.items() if key != parameter)
        paths[others].append(position)
    for positions in paths.values():
        if len(positions) > 1:
            yield from shortcut({i: build(settings[i]) for i in positions}, rows)


def _scikit_learn_class(estimator: Any) -> str:
    """Name the class that does the work, unless a subclass redefines more than its constructor."""
    for owner in type(estimator).__mro__:
        if owner.__module__.startswith("sklearn."):
            return owner.__name__
        added = [member for name, member in vars(owner).items() if name != "__init__"]
        if any(callable(member) or isinstance(member, property) for member in added):
            return ""
    return ""


def _on_one_kernel(machines: dict[int, Any], rows: Rows) -> Outputs:
    """Compute a Gaussian kernel once for every C. libsvm's solver stays as it is."""
    from sklearn.metrics.pairwise import rbf_kernel

    first = next(iter(machines.values()))
    is_small = max(rows.X.shape[0], rows.X_test.shape[0]) <= MOST_ROWS_FOR_KERNEL
    if not (first.kernel == "rbf" and isinstance(rows.X, np.ndarray) and is_small):
        return
    X, X_test = np.asarray(rows.X, float), np.asarray(rows.X_test, float)
    gamma = first.gamma
    if gamma == "auto":
        gamma = 1 / X.shape[1]
    elif gamma == "scale":
        gamma = 1 / (X.shape[1] * X.var()) if X.var() else 1
    kernel = rbf_kernel(X, gamma=gamma)
    centre = X.mean(axis=0)  # libsvm subtracts rows to predict, which a large offset does not harm
    test_kernel = rbf_kernel(X_test - centre, X - centre, gamma=gamma)
    for position, machine in machines.items():
        machine.set_params(kernel="precomputed").fit(kernel, rows.y)
        yield position, predict_output(machine, test_kernel, rows.needs, rows.n_classes)


def _growing_one_forest(forests: dict[int, Any], rows: Rows) -> Outputs:
    """A seeded forest's first trees are those of a smaller one."""
    sizes = {position: forest.n_estimators for position, forest in forests.items()}
    forest = next(iter(forests.values()))
    if not isinstance(forest.random_state, int) or len(set(sizes.values())) < len(sizes):
        return
    if isinstance(forest.class_weight, str):  # which warns when warm-started
        return
    for position in sorted(sizes, key=sizes.__getitem__):
        forest.set_params(n_estimators=sizes[position], warm_start=True).fit(rows.X, rows.y)
        yield position, predict_output(forest, rows.X_test, rows.needs, rows.n_classes)


def _by_stages(ensembles: dict[int, Any], rows: Rows) -> Outputs:
    """Boost once, and read each smaller ensemble's output on the way."""
    parameter = SHORTCUTS[_scikit_learn_class(next(iter(ensembles.values())))][0]
    sizes = {position: getattr(ensemble, parameter) for position, ensemble in ensembles.items()}
    largest = ensembles[max(sizes, key=sizes.__getitem__)]
    if not isinstance(largest.random_state, int):
        return
    largest.fit(rows.X, rows.y)
    if rows.needs == "labels":
        stages = largest.staged_predict(rows.X_test)
    elif rows.needs == "probabilities" or rows.n_classes > 2:
        stages = largest.staged_predict_proba(rows.X_test)
    else:
        stages = map(as_columns, largest.staged_decision_function(rows.X_test))
    check = checked_codes if rows.needs == "labels" else checked_columns
    # Sizes beyond an early stop are left out, and so are fitted on their own.
    for size, output in enumerate(stages, 1):
        for position in sizes:
            if sizes[position] == size and isinstance(sizes[position], int | np.integer):
                yield position, check(output, rows.X_test.shape[0], rows.n_classes)


# By class: the parameter along which work is shared, and how.
SHORTCUTS: dict[str, tuple[str, Callable[[dict[int, Any], Rows], Outputs]]] = {
    "SVC": ("C", _on_one_kernel),
    "RandomForestClassifier": ("n_estimators", _growing_one_forest),
    "ExtraTreesClassifier": ("n_estimators", _growing_one_forest),
    "AdaBoostClassifier": ("n_estimators", _by_stages),
    "GradientBoostingClassifier": ("n_estimators", _by_stages),
    "HistGradientBoostingClassifier": ("max_iter", _by_stages),
}
