"""Sentences on how hyperparameters were chosen."""

from collections.abc import Iterator

from pydantic import JsonValue

from samefold.report.notes import tuning_metric
from samefold.report.protocol.data import split_phrase
from samefold.report.results import StudyResults
from samefold.report.wording import counted, listed
from samefold.settings.description import MethodDescription, StudyDescription
from samefold.settings.grids import count_settings
from samefold.settings.studies import KFold

MOST_LISTED = 4  # values of a parameter
SELF_TUNING = tuple(f"samefold.methods.baselines.{name}." for name in ("forest", "boosting", "mlp"))
# How a fit's message starts, and what then happened.
EXCEPTIONS = {
    "tuned by accuracy": "{} could not be scored by that metric in {}, so accuracy was used.",
    "not tuned": "{} kept default values in {}, where a class was too small for inner folds.",
}


def tuning_sentences(results: StudyResults) -> Iterator[str]:
    study, metric = results.study, tuning_metric(results).label
    methods = {name: method for name, method in study.methods.items() if not method.predictions}
    tuned = [name for name, method in methods.items() if count_settings(method.grid) > 1]
    for search, labels in _by_text(study, {m: _search(methods[m]) for m in tuned}).items():
        yield f"The hyperparameters of {labels} were chosen by {search}."
    if tuned:
        yield f"The search optimised {metric} within each training set, using {_inner(study)}."
        grids = _by_text(study, {name: _grid(methods[name]) for name in tuned})
        ranges = "; ".join(f"{grid} for {labels}" for grid, labels in grids.items())
        yield f"The candidates were {ranges}."
    for start, sentence in EXCEPTIONS.items():
        fits = results.scores[results.scores["message"].str.startswith(start)]
        if len(fits):
            labels = listed(map(study.label, fits["method"].unique()))
            yield sentence.format(labels, counted(len(fits), "fit"))
    rest = [name for name in methods if name not in tuned]
    if own := [name for name in rest if methods[name].estimator.startswith(SELF_TUNING)]:
        yield (
            f"For {listed(map(study.label, own))}, hyperparameters that we did not fix were "
            f"chosen by the method's own validation within each training set, for {metric}."
        )
    if fixed := [study.label(name) for name in rest if name not in own]:
        yield f"No search was run for {listed(fixed)}."


def _by_text(study: StudyDescription, texts: dict[str, str]) -> dict[str, str]:
    """For each distinct text, list the methods that have it."""
    return {
        text: listed(study.label(method) for method in texts if texts[method] == text)
        for text in dict.fromkeys(texts.values())
    }


def _search(method: MethodDescription) -> str:
    tried = method.search.count_tried(method.grid)
    if tried < count_settings(method.grid):
        return f"random search, with {counted(tried, 'setting')} drawn anew for each split"
    if method.search.kind == "racing":
        return (
            "racing (successive halving), in which every setting of a grid is scored once and "
            "only the best go on to further inner folds"
        )
    return "grid search"


def _inner(study: StudyDescription) -> str:
    inner = study.settings.inner
    ordered = [bool(data.n_times) for data in study.datasets.values()]
    if all(ordered):
        folds = counted(inner.folds if isinstance(inner, KFold) else 1, "inner fold")
        return f"{folds} that ran forward in time"
    details = ["with fewer folds where a class was too small"] if isinstance(inner, KFold) else []
    if any(data.n_groups for data in study.datasets.values()):
        details.append("keeping groups whole")
    if any(ordered):
        details.append("forward in time where samples had an order")
    return split_phrase(inner) + (f" ({'; '.join(details)})" if details else "")


def _grid(method: MethodDescription) -> str:
    return listed(_values(name, values) for name, values in method.grid.items() if len(values) > 1)


def _values(name: str, values: list[JsonValue]) -> str:
    numbers = sorted(v for v in values if isinstance(v, int | float) and not isinstance(v, bool))
    if len(numbers) < len(values):
        return f"{name} in {{{', '.join(map(str, values))}}}"
    if len(numbers) > MOST_LISTED:
        return f"{len(numbers)} values of {name} from {numbers[0]:g} to {numbers[-1]:g}"
    return f"{name} in {{{', '.join(f'{number:g}' for number in numbers)}}}"
